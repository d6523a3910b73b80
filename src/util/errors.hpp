#pragma once

#include "slidebase/error.hpp"
#include "util/string_format.hpp"

namespace slidebase {

/// Throws an Error whose message is str_cat(parts...).
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void throw_error(ErrorCode code, const Parts&... parts) {
  throw Error(code, str_cat(parts...));
}

template <class... Parts>
[[noreturn]] void throw_bad_input(const Parts&... parts) {
  throw_error(ErrorCode::bad_input, parts...);
}

/// Returns ErrorCode::bad_input, for an invalid board that is reported to a callback, not thrown.
template <class... Parts>
Error make_input_error(const Parts&... parts) {
  return {ErrorCode::bad_input, str_cat(parts...)};
}

}  // namespace slidebase
