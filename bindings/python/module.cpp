// The private extension module slidebase._core. The package slidebase wraps it in the public API.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "api/error_hints.hpp"
#include "cache/svg_file.hpp"
#include "data_frame.hpp"
#include "gil.hpp"
#include "queries.hpp"

namespace slidebase::python {
namespace {

AnyTable generate_table(std::optional<std::string_view> encoding, nb::handle path, bool force,
                        const nb::dict& keywords) {
  const Options options = to_options(keywords, Command::generate);
  const Recipe recipe(options.get_default_goal().to_board(options.get_default_shape()),
                      encoding ? std::optional(parse_encoding(*encoding)) : std::nullopt,
                      options.get_metric());
  const std::optional<std::string> file_path =
      path.is_none() ? std::nullopt : std::optional(to_path(path));
  const ReplacePolicy replace_policy =
      force ? ReplacePolicy::always : ReplacePolicy::matching_table;
  return run_without_gil([&] {
    return file_path ? generate_file(recipe, *file_path, options.context, replace_policy)
                     : generate_any(recipe, options.context);
  });
}

/// Raises the Python exception for `error`, with the bounds of its search if it has any.
void raise_exception(const Error& error, nb::handle table_error_type, nb::handle limit_error_type) {
  nb::handle type = error.code() == ErrorCode::limit ? limit_error_type : table_error_type;
  if (error.code() == ErrorCode::bad_input)
    type = is_unknown_option_error(error) ? PyExc_TypeError : PyExc_ValueError;
  if (error.code() == ErrorCode::io) type = PyExc_OSError;
  const std::string message = format_error_with_hint(error, OptionSyntax::keyword);
  const nb::object exception =
      type(nb::bytes(message.data(), message.size()).attr("decode")("utf-8", "replace"));
  if (const auto* search_error = dynamic_cast<const SearchLimitError*>(&error)) {
    exception.attr("lower_bound") = search_error->lower_bound;
    if (search_error->upper_bound > 0) exception.attr("upper_bound") = search_error->upper_bound;
  }
  PyErr_SetObject(type.ptr(), exception.ptr());
}

void define_exceptions(const nb::module_& module) {
  static std::array<PyObject*, 2> exception_types;
  exception_types = {
      PyErr_NewExceptionWithDoc("slidebase.TableError",
                                "A table is corrupt, too new, or for another size or goal.",
                                nullptr, nullptr),
      PyErr_NewExceptionWithDoc(
          "slidebase.LimitError",
          "A request exceeded a time, memory or size limit.\n\nAfter a search, lower_bound is a "
          "proven "
          "bound on the distance, and upper_bound is the length of a known solution. After a "
          "scramble, found has the partial result. Each is None if it is not known.",
          nullptr, nullptr)};
  module.attr("TableError") = nb::handle(exception_types[0]);
  module.attr("LimitError") = nb::handle(exception_types[1]);
  for (const char* name : {"lower_bound", "upper_bound", "found"})
    module.attr("LimitError").attr(name) = nb::none();
  nb::register_exception_translator([](const std::exception_ptr& exception, void*) {
    try {
      std::rethrow_exception(exception);
    } catch (const Error& error) {
      raise_exception(error, exception_types[0], exception_types[1]);
    }
  });
}

/// Defines the Python function name(options, arguments...), which calls `query` with a solver for
/// `command` and the dict `options`.
template <class Result, class... Arguments, class... Extras>
void define_query(nb::module_& module, SolverCache* cache, const char* name, Command command,
                  Result (*query)(SolverLease&, Arguments...), const Extras&... extras) {
  const auto wrapper = [cache, command, query](const nb::dict& options, Arguments... arguments) {
    SolverLease lease(*cache, command, options);
    return query(lease, std::forward<Arguments>(arguments)...);
  };
  module.def(name, wrapper, extras...);
}

/// The cache is never destroyed, because a daemon thread may still use it at interpreter exit.
SolverCache* create_solver_cache() {
  const nb::object data_directory = nb::module_::import_("importlib.resources")
                                        .attr("files")("slidebase")
                                        .attr("joinpath")("data");
  const Folders directories = Folders::from_environment(to_path(data_directory));
  auto* cache = new SolverCache{std::make_shared<Store>(directories)};
  // After fork(), the store's locks may belong to a thread that does not exist in the child. The
  // child therefore leaks the inherited cache and starts with an empty cache.
  const auto reset_cache = [cache, directories] {
    static_cast<void>(
        new SolverCache(std::exchange(*cache, {std::make_shared<Store>(directories)})));
  };
  const nb::object register_at_fork =
      nb::getattr(nb::module_::import_("os"), "register_at_fork", nb::none());
  if (!register_at_fork.is_none())
    register_at_fork(nb::arg("after_in_child") = nb::cpp_function(reset_cache));
  return cache;
}

void define_queries(nb::module_& module, SolverCache* cache) {
  // One annotation per parameter. `exact` forbids conversion, which would copy an array.
  const nb::arg required;
  const auto nullable = nb::arg().none();
  const auto exact = nb::arg().noconvert();
  module.def(
      "query",
      [cache](const nb::dict& options, std::string_view name, nb::handle board, nb::handle moves) {
        SolverLease lease(*cache, parse_command(name), options);
        return query_fields(lease, board, moves);
      },
      required, required, required, nullable);
  module.def(
      "query_batch",
      [cache](const nb::dict& options, std::string_view name, nb::handle boards, nb::handle goals,
              nb::handle moves) {
        SolverLease lease(*cache, parse_command(name), options);
        return query_batch(lease, boards, goals, moves);
      },
      required, required, nullable, nullable, nullable);
  define_query(module, cache, "solve", Command::solve, query_solution);
  define_query(module, cache, "distance", Command::distance, query_distance);
  define_query(module, cache, "draw", Command::draw, draw, required, required, nullable, nullable,
               nullable);
  define_query(module, cache, "scramble", Command::scramble, scramble);
  define_query(module, cache, "scramble_tiles", Command::scramble, scramble_tiles);
  define_query(module, cache, "distances", Command::distance, fill_distances, required, exact,
               exact);
  define_query(module, cache, "solutions", Command::solve, fill_solutions, required, exact, exact);
}

void define_module(nb::module_& module) {
  nb::set_leak_warnings(false);  // Objects that a daemon thread references are never freed.
  module.attr("__version__") = SLIDEBASE_VERSION;
  define_exceptions(module);

  nb::class_<AnyTable>(module, "Handle")
      .def_static("open",
                  [](nb::handle path, unsigned thread_count, std::uint64_t max_memory_bytes) {
                    return AnyTable::open(to_path(path), {thread_count, max_memory_bytes});
                  })
      .def_static("generate", generate_table, nb::arg().none(), nb::arg().none(), nb::arg(),
                  nb::arg())
      .def("describe", [](const AnyTable& table) {
        const TableInfo& info = table.get_info();
        return nb::make_tuple(table.get_goal().get_shape().str(), table.get_goal().str(),
                              to_name(info.encoding), info.state_count, info.radius,
                              info.state_counts, to_name(info.metric), info.file_bytes);
      });
  module.def("parse_data_frame", parse_data_frame);
  module.def("save_picture", [](nb::handle path, std::string_view svg, bool force) {
    const std::string file_path = to_path(path);
    run_without_gil([&] { save_svg(file_path, svg, force); });
  });
  define_queries(module, create_solver_cache());
}

}  // namespace
}  // namespace slidebase::python

NB_MODULE(_core, module) { slidebase::python::define_module(module); }
