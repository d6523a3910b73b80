#pragma once

#include <string>
#include <vector>

#include "api/result_writer.hpp"
#include "slidebase.h"

namespace slidebase::c {

/// Stores a query's result both as JSON lines and as lists of values indexed by field name.
class ResultBuffer final : public ResultWriter {
 public:
  struct Value {
    std::int64_t number = SLIDEBASE_NO_NUMBER;
    std::size_t text_offset = std::string::npos;  ///< Into text_pool_; npos if not a string.
  };

  void clear();

  const std::string& get_json() const { return json_; }
  std::size_t get_value_count(std::string_view name) const;
  /// Returns SLIDEBASE_NO_NUMBER if the value is absent or not a number.
  std::int64_t get_number(std::string_view name, std::size_t index) const;
  /// Returns null if the value is absent or not a string. Any write invalidates the pointer.
  const char* get_text(std::string_view name, std::size_t index) const;

  void write_null(std::string_view name) override;
  void write_bool(std::string_view name, bool value) override;
  void write_integer(std::string_view name, std::int64_t value) override;
  void write_decimal(std::string_view name, Decimal value) override;
  void write_string(std::string_view name, std::string_view value) override;
  void begin_group(std::string_view name, GroupKind kind) override;
  void end_group() override;
  void end_object() override { writer_.end_object(); }

 private:
  struct Field {
    std::string name;
    std::vector<Value> values;
  };

  /// Inside a group, the field is "group.name", or "group" for a list item, whose `name` is empty.
  void add_value(std::string_view name, Value value);
  void add_text(std::string_view name, std::string_view value);
  const Field* find_field(std::string_view name) const;

  std::string json_;
  JsonWriter writer_{json_};
  std::vector<Field> fields_;  // clear() empties and retains the fields, to avoid reallocation.
  std::string text_pool_;      // Concatenated null-terminated strings.
  std::string group_name_;     // Empty outside a group.
};

}  // namespace slidebase::c
