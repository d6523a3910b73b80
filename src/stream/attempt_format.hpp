#pragma once

#include <string_view>

#include "parse/column_mapper.hpp"

/// Parses input that contains attempts at one given board.
namespace slidebase {

/// Returns true if `text` is a list of moves in any notation.
bool is_attempt(std::string_view text);

/// Returns true if `line` starts a JSON object or a list of objects, and not a list of moves.
bool starts_json_records(std::string_view line);

/// Parses "uldr" or "Ann: uldr". Returns false for an empty line, a comment or a separator line.
bool parse_attempt_line(std::string_view line, Record& record);

}  // namespace slidebase
