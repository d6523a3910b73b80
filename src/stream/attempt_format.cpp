#include "stream/attempt_format.hpp"

#include "parse/characters.hpp"
#include "parse/line_classifier.hpp"
#include "slidebase/text.hpp"

namespace slidebase {

bool is_attempt(std::string_view text) {
  try {
    parse_attempt(text);
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool starts_json_records(std::string_view line) {
  line = trim(line);
  if (!line.starts_with('[')) return line.starts_with('{');
  line = trim(line.substr(1));
  return line.empty() || line.starts_with('{');
}

bool parse_attempt_line(std::string_view line, Record& record) {
  if (is_move_comment_line(line)) return false;
  // A line that resembles a comment is kept if it is a nonempty attempt, such as "#1 up".
  if (classify_line(line) <= LineKind::separator &&
      !(is_attempt(line) && parse_attempt(line) != Attempt()))
    return false;
  record.clear();
  const LabeledText labeled =
      is_attempt(line) ? LabeledText{/*label=*/{}, line} : split_label(line);
  if (!labeled.label.empty())
    record.metadata.id = trim(labeled.label.substr(0, labeled.label.find_last_of(":=")));
  record.metadata.moves = trim(labeled.body);
  return true;
}

}  // namespace slidebase
