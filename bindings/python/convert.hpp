#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>

#include <string>

#include "api/option_registry.hpp"
#include "api/result_writer.hpp"

/// Conversions between Python objects and the library's types. All of them require the GIL.
namespace slidebase::python {

namespace nb = nanobind;

/// Returns the UTF-8 bytes of the str `text`, which owns them.
std::string_view to_string_view(nb::handle text);
std::string to_path(nb::handle path);
/// Returns the text of a move list or a DataFrame cell, with NumPy values printed as built-in ones.
std::string format_value(nb::handle value);
GoalSpec to_goal_spec(nb::handle goal);
/// Accepts text, bytes, a sequence of tiles or of rows, an array, a Series or a DataFrame.
Board to_board(nb::handle board, const ShapeConstraints& constraints);
/// If `moves` is None, the attempt claims that `board` is unsolvable.
Attempt to_attempt(nb::handle moves, const Board& board, MoveFormat move_format);
/// Ignores keywords whose value is None, and throws like parse_options().
Options to_options(const nb::dict& keywords, Command command);

/// Appends one dict per result to `objects`, with the keys of the command line's JSON.
class DictWriter final : public ResultWriter {
 public:
  void write_null(std::string_view name) override { add_value(name, nb::none()); }
  void write_bool(std::string_view name, bool value) override { add_value(name, nb::bool_(value)); }
  void write_integer(std::string_view name, std::int64_t value) override {
    add_value(name, nb::int_(value));
  }
  void write_decimal(std::string_view name, Decimal value) override {
    add_value(name, nb::float_(nb::cast(value.str())));
  }
  void write_string(std::string_view name, std::string_view value) override {
    add_value(name, nb::str(value.data(), value.size()));
  }
  void begin_group(std::string_view name, GroupKind kind) override;
  void end_group() override { group_ = {}; }
  void end_object() override { objects.append(std::exchange(fields_, {})); }

  nb::list objects;

 private:
  void add_value(std::string_view name, nb::handle value);

  nb::object fields_;  // The dict of the current result; null before its first field.
  nb::object group_;   // The open nested list or dict; null outside a group.
};

}  // namespace slidebase::python
