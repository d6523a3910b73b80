#pragma once

#include <vector>

#include "convert.hpp"

namespace slidebase::python {

/// Returns the lists (boards, goals, moves, ids) from a DataFrame's `rows`. `columns` is the option
/// of that name. None denotes a missing cell in `rows`, and a missing attempt in the result.
/// The list `moves` is empty if there is no moves column.
nb::tuple parse_data_frame(std::vector<std::string> column_names, const nb::list& rows,
                           std::string_view columns);

}  // namespace slidebase::python
