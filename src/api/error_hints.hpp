#pragma once

#include <cstdint>
#include <string>

#include "slidebase/error.hpp"

namespace slidebase {

/// How an interface spells the option `timeout`.
enum class OptionSyntax : std::uint8_t {
  command_line,  ///< --timeout
  keyword,       ///< timeout=
};

/// Returns the message of `error`, followed by the advice for Error::get_option(), if there is any.
std::string format_error_with_hint(const Error& error,
                                   OptionSyntax syntax = OptionSyntax::command_line);

}  // namespace slidebase
