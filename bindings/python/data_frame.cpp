#include "data_frame.hpp"

#include <nanobind/stl/optional.h>

#include "parse/column_mapper.hpp"

namespace slidebase::python {

nb::tuple parse_data_frame(std::vector<std::string> column_names, const nb::list& rows,
                           std::string_view columns) {
  ColumnMapper column_mapper(std::move(column_names),
                             columns.empty() ? ColumnOptions() : ColumnOptions::parse(columns));
  nb::list boards;
  nb::list goals;
  nb::list moves;
  nb::list ids;
  for (const nb::handle row : rows) {
    std::vector<std::string> cells;
    bool has_missing_moves = false;
    for (const nb::handle value : row) {
      if (value.is_none() && column_mapper.is_moves_column(cells.size())) has_missing_moves = true;
      cells.push_back(value.is_none() ? std::string() : format_value(value));
    }
    const std::vector<std::string_view> values(cells.begin(), cells.end());
    Record record;
    column_mapper.fill_record(values, record);
    if (record.error)
      throw Error(ErrorCode::bad_input,
                  str_cat("the row at index ", boards.size(), ": ", record.error->what()),
                  record.error->get_option());
    boards.append(record.board);
    goals.append(record.goal.empty() ? nb::object(nb::none()) : nb::cast(record.goal));
    if (const std::optional<std::string>& attempt = record.metadata.moves)
      moves.append(attempt->empty() && has_missing_moves ? std::nullopt : attempt);
    ids.append(record.metadata.id.value_or(""));
  }
  return nb::make_tuple(boards, goals, moves, ids);
}

}  // namespace slidebase::python
