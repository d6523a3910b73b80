#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parse/column_mapper.hpp"

namespace slidebase {

/// Parses JSON objects into records. Reuses the key roles while consecutive objects have equal
/// keys.
class JsonRecordParser {
 public:
  explicit JsonRecordParser(const ColumnOptions& options) : column_options_(options) {}

  /// Overwrites `record`. `text` must start with {. Invalid JSON sets `record.error`.
  void parse_object(std::string_view text, Record& record);

  /// A top-level key and its value. A nested value is flattened to text.
  struct Member {
    std::string key;
    std::string value;
    bool is_number;
    bool is_null;
  };

 private:
  const ColumnOptions& column_options_;
  std::vector<Member> members_;  // Never shrinks, so that the strings' memory is reused.
  std::vector<std::string_view> values_;
  std::optional<ColumnMapper> columns_;
};

}  // namespace slidebase
