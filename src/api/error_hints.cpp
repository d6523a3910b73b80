#include "api/error_hints.hpp"

#include <array>

#include "util/string_format.hpp"

namespace slidebase {
namespace {

struct ErrorHint {
  std::string_view key;   // Matches Error::get_option().
  std::string_view text;  // Option names are in braces.
};

constexpr auto kErrorHints = std::to_array<ErrorHint>({
    {"size", "specify the size with {size}"},
    {"pairs", "use {pairs} if start boards and goals alternate"},
    {"columns", "select the columns with {columns}, as in board=A,goal=B,moves=C,id=D"},
    {"direction", "{direction} selects whether a move names the motion of the blank or the tile"},
    {"force", "use {force} to replace the file"},
    {"file", "to read boards from a file, use -f FILE"},
    {"moves", "use {moves}, {moves-file}, or a moves column, which {columns} moves=NAME selects"},
    {"attempts", "to check many attempts at one board, pass the attempts with -f FILE"},
    {"search_timeout", "raise {timeout}, or solve with {quick} for a solution that may be longer"},
    {"quick", "solve with {quick} for a solution that may be longer"},
    {"scramble", "{quick} finds boards much faster, but not uniformly"},
    {"timeout", "raise {timeout}"},
    {"memory", "raise {memory}, or solve with {quick}, which needs little memory"},
    {"effort", "raise {memory}, or set {effort} to 4 or less, which needs 64M"},
    {"limit", "use {limit} to get only the first solutions"},
    {"depth_histogram", "lower {depth}, or raise {memory}"},
});

}  // namespace

std::string format_error_with_hint(const Error& error, OptionSyntax syntax) {
  const bool is_keyword = syntax == OptionSyntax::keyword;
  std::string message = error.what();
  for (const ErrorHint& hint : kErrorHints) {
    if (hint.key != error.get_option()) continue;
    message += "; ";
    for (const char c : hint.text) {
      if (c == '{') {
        message += is_keyword ? "" : "--";
      } else if (c == '}') {
        message += is_keyword ? "=" : "";
      } else {
        message += c;
      }
    }
  }
  return message;
}

}  // namespace slidebase
