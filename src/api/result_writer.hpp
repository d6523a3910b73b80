#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "util/string_format.hpp"

namespace slidebase {

/// Receives results as objects of named fields. JSON, CSV, the C API's fields and Python's dicts
/// are the implementations. docs/cli.md lists the fields as JSON keys.
class ResultWriter {
 public:
  enum class GroupKind : std::uint8_t { list, map };

  virtual ~ResultWriter() = default;

  /// Names and strings come from the library and need no escaping. In a list, `name` is empty.
  virtual void write_null(std::string_view name) = 0;
  virtual void write_bool(std::string_view name, bool value) = 0;
  virtual void write_integer(std::string_view name, std::int64_t value) = 0;
  virtual void write_decimal(std::string_view name, Decimal value) = 0;
  virtual void write_string(std::string_view name, std::string_view value) = 0;
  /// Starts a list or map that contains the fields up to end_group(). Groups do not nest.
  virtual void begin_group(std::string_view name, GroupKind kind) = 0;
  virtual void end_group() = 0;
  /// Ends the current result. The next field starts a new object.
  virtual void end_object() = 0;

  /// Clears and returns a reusable buffer for building a string value.
  std::string& get_scratch_buffer() {
    scratch_.clear();
    return scratch_;
  }

 private:
  std::string scratch_;
};

/// Appends one JSON object per line to a string, which must outlive the writer.
class JsonWriter final : public ResultWriter {
 public:
  static constexpr std::size_t kMaxNameLength = 28;  ///< Longer field names are truncated.

  explicit JsonWriter(std::string& out) : out_(out) {}

  /// Writes the separator and the key, and returns the output so the caller can append the value.
  std::string& begin_field(std::string_view name);

  void write_null(std::string_view name) override { begin_field(name) += "null"; }
  void write_bool(std::string_view name, bool value) override {
    begin_field(name) += value ? "true" : "false";
  }
  void write_integer(std::string_view name, std::int64_t value) override;
  void write_decimal(std::string_view name, Decimal value) override {
    begin_field(name) += value.str();
  }
  void write_string(std::string_view name, std::string_view value) override;
  void begin_group(std::string_view name, GroupKind kind) override;
  void end_group() override;
  void end_object() override;

 private:
  std::string& out_;
  char separator_ = '{';  // Precedes the next field; 0 (none) at the start of a group.
  char closing_bracket_ = 0;
};

}  // namespace slidebase
