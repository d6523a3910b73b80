#include "cache/svg_file.hpp"

#include <algorithm>
#include <array>

#include "cache/atomic_file.hpp"
#include "slidebase/text.hpp"
#include "util/file_paths.hpp"
#include "util/os.hpp"

namespace slidebase {
namespace {

bool is_slidebase_svg(const std::string& path) {
  std::array<std::uint8_t, kSvgPrefix.size()> prefix{};
  os::File::open(path)->read_some(/*offset=*/0, prefix);
  return std::equal(prefix.begin(), prefix.end(), kSvgPrefix.begin());
}

}  // namespace

void require_replaceable_svg(const std::string& path) {
  if (!path_exists(path)) return;
  if (!is_writable_file(path))
    throw Error(ErrorCode::io, path + " exists and is not a writable file", "force");
  if (!is_slidebase_svg(path))
    throw Error(ErrorCode::io, path + " exists and is not an SVG file written by slidebase",
                "force");
}

void save_svg(const std::string& path, std::string_view svg, bool force) {
  if (!force) require_replaceable_svg(path);
  const std::string text = str_cat(svg, "\n");
  AtomicFile file(path);
  file.write(/*offset=*/0, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  file.commit();
}

}  // namespace slidebase
