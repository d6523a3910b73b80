#include "convert.hpp"

#include <algorithm>

#include "gil.hpp"
#include "util/errors.hpp"

namespace slidebase::python {
namespace {

/// Converts NumPy and pandas values to built-in types. Bytes become a list of tiles if they contain
/// a 0 (the blank), and a str otherwise.
nb::object unwrap_value(nb::handle value) {
  if (nb::isinstance<nb::str>(value) || nb::isinstance<nb::list>(value) ||
      nb::isinstance<nb::tuple>(value))
    return nb::borrow(value);
  if (PyBytes_Check(value.ptr()) || PyByteArray_Check(value.ptr())) {
    return nb::cast<bool>(value.attr("__contains__")(0)) ? nb::object(nb::list(value))
                                                         : value.attr("decode")("utf-8", "replace");
  }
  if (nb::hasattr(value, "to_numpy")) return unwrap_value(value.attr("to_numpy")());
  return nb::hasattr(value, "tolist") ? value.attr("tolist")() : nb::borrow(value);
}

/// Applies unwrap_value() recursively, down to `max_depth` levels of lists. Integral floats become
/// ints, because pandas converts an integer column with a missing value to floats.
nb::object convert_to_builtins(nb::handle value, int max_depth) {
  if (PyLong_CheckExact(value.ptr())) return nb::borrow(value);
  nb::object converted = unwrap_value(value);
  if (nb::isinstance<nb::str>(converted)) return nb::str(nb::handle(converted));
  if (PyFloat_Check(converted.ptr()) && nb::cast<bool>(converted.attr("is_integer")()))
    return nb::int_(converted);
  const bool is_list = nb::isinstance<nb::list>(converted) || nb::isinstance<nb::tuple>(converted);
  if (!is_list || max_depth == 0) return converted;
  nb::list items;
  for (const nb::handle item : converted) items.append(convert_to_builtins(item, max_depth - 1));
  return items;
}

/// Appends a sequence of ints, or of rows of ints, to `tiles`, and counts the rows in `row_count`.
/// Returns false for any other structure. `is_row` is true in the recursive call.
bool collect_tiles(nb::handle items, bool is_row, std::vector<int>& tiles, int& row_count) {
  if (!nb::isinstance<nb::list>(items) && !nb::isinstance<nb::tuple>(items)) return false;
  const std::size_t size = nb::len(items);
  if (tiles.size() + size > kMaxCells)
    throw_bad_input("a board may have at most ", kMaxCells, " cells");
  if (is_row && size * row_count++ != tiles.size()) throw_bad_input("the rows differ in length");
  for (const nb::handle item : items) {
    // Rows contain only ints. The top level contains either only ints or only rows.
    int tile = 0;
    if (PyLong_CheckExact(item.ptr()) && nb::try_cast(item, tile) && (is_row || row_count == 0)) {
      tiles.push_back(tile);
    } else if (is_row || (row_count == 0 && !tiles.empty()) ||
               !collect_tiles(item, /*is_row=*/true, tiles, row_count)) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::string_view to_string_view(nb::handle text) {
  Py_ssize_t size = 0;
  const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (bytes == nullptr) throw nb::python_error();
  return {bytes, static_cast<std::size_t>(size)};
}

std::string to_path(nb::handle path) {
  PyObject* bytes = nullptr;
  if (PyUnicode_FSConverter(path.ptr(), static_cast<void*>(&bytes)) == 0) throw nb::python_error();
  return nb::steal<nb::bytes>(bytes).c_str();
}

std::string format_value(nb::handle value) {
  const nb::object converted = convert_to_builtins(value, /*max_depth=*/2);
  // A lone surrogate becomes an escape sequence, which the parsers reject as bad input.
  const nb::bytes text(nb::str(converted).attr("encode")("utf-8", "backslashreplace"));
  return {text.c_str(), text.size()};
}

GoalSpec to_goal_spec(nb::handle goal) {
  return GoalSpec::parse(to_string_view(nb::str(unwrap_value(goal))));
}

Board to_board(nb::handle board, const ShapeConstraints& constraints) {
  const nb::object items = unwrap_value(board);
  if (nb::isinstance<nb::str>(items)) return parse_board(to_string_view(items), constraints);
  std::vector<int> tiles;
  tiles.reserve(kMaxPackedCells);
  int row_count = 0;
  // A single row does not determine the shape, so its row count is passed as 0 (unknown).
  if (collect_tiles(items, /*is_row=*/false, tiles, row_count))
    return make_board(tiles, row_count > 1 ? row_count : 0, constraints);
  // Items such as floats, "x" and None are parsed from their printed form.
  return parse_board(to_string_view(nb::str(items)), constraints);
}

Attempt to_attempt(nb::handle moves, const Board& board, MoveFormat move_format) {
  if (moves.is_none()) return {Attempt::Kind::unsolvable};
  return parse_attempt(format_value(moves), board, move_format);
}

Options to_options(const nb::dict& keywords, Command command) {
  std::vector<OptionValue> values;
  for (const auto [key, argument] : keywords) {
    const std::string_view name = to_string_view(key);
    const bool is_default = (name == "threads" || name == "memory") && argument.equal(nb::int_(0));
    if (argument.is_none() || is_default || name == "table") continue;
    nb::object value = unwrap_value(argument);
    if (nb::isinstance<nb::bool_>(value)) value = nb::str(value.is(Py_True) ? "true" : "false");
    // A (rows, columns) pair becomes "RxC".
    if (name == "size" && !nb::isinstance<nb::str>(value) && !nb::isinstance<nb::int_>(value)) {
      value = nb::str("{}x{}").attr("format")(*nb::tuple(value));
    }
    values.push_back({name, std::string(to_string_view(nb::str(value)))});
  }
  Options options =
      parse_options(values, command, {.context = {.on_progress = make_interrupt_callback()}});
  if (keywords.contains("table") && !keywords["table"].is_none()) {
    const nb::object table = keywords["table"];
    const ExecutionContext context{options.context.thread_count, options.context.max_memory_bytes};
    // `table` is either a slidebase.Table, which has _get_handle(), or a path.
    options.table = nb::hasattr(table, "_get_handle")
                        ? nb::cast<AnyTable>(table.attr("_get_handle")(context.thread_count,
                                                                       context.max_memory_bytes))
                        : AnyTable::open(to_path(table), context);
  }
  return options;
}

void DictWriter::begin_group(std::string_view name, GroupKind kind) {
  nb::object container = kind == GroupKind::list ? nb::object(nb::list()) : nb::object(nb::dict());
  add_value(name, container);
  group_ = std::move(container);
}

void DictWriter::add_value(std::string_view name, nb::handle value) {
  if (name.empty()) return nb::borrow<nb::list>(group_).append(value);
  if (!fields_.is_valid()) fields_ = nb::dict();
  (group_.is_valid() ? group_ : fields_)[nb::str(name.data(), name.size())] = value;
}

}  // namespace slidebase::python
