#pragma once

#include <string>
#include <string_view>

namespace slidebase {

/// Throws ErrorCode::io if `path` exists and is not a writable SVG file that slidebase wrote.
void require_replaceable_svg(const std::string& path);

/// Writes `svg` and a newline to `path` atomically. Unless `force` is true, calls
/// require_replaceable_svg() first. Throws ErrorCode::io on failure.
void save_svg(const std::string& path, std::string_view svg, bool force = false);

}  // namespace slidebase
