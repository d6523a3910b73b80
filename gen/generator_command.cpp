#include "gen/generator_command.hpp"

#include "util/string_format.hpp"

namespace slidebase::cli {
namespace {

Recipe parse_table_recipe(const Arguments& arguments, const Options& options) {
  const std::optional<std::string> encoding_name = arguments.get_value("encoding");
  const std::optional<Encoding> encoding =
      encoding_name ? std::optional(parse_encoding(*encoding_name)) : std::nullopt;
  const std::optional<std::string> patterns = arguments.get_value("patterns");
  if (!patterns)
    return Recipe(options.get_default_goal().to_board(options.get_default_shape()), encoding,
                  options.get_metric());
  if (encoding.value_or(Encoding::patterns) != Encoding::patterns ||
      options.metric == Metric::multi) {
    throw Error(ErrorCode::bad_input,
                "--patterns requires --encoding patterns and --metric single");
  }
  // Precedence: --size, then the shape of --goal, then the shape of --patterns.
  const Shape shape = options.size.value_or(
      options.get_shape_constraints().default_shape.value_or(infer_partition_shape(*patterns)));
  return Recipe::make_custom_pdb(options.get_default_goal().to_board(shape), *patterns);
}

Recipe parse_count_recipe(const Arguments& arguments, const Options& options) {
  for (const char* option : {"encoding", "patterns", "output", "force"}) {
    if (arguments.has_option(option))
      throw Error(ErrorCode::bad_input,
                  str_cat("--count writes nothing, so it cannot be combined with --", option));
  }
  return Recipe::make_complete(options.get_default_goal().to_board(options.get_default_shape()),
                               options.get_metric());
}

void print_state_counts(const GeneratorRequest& request, bool is_json, Output& out) {
  const DepthHistogram histogram{request.recipe.goal, request.recipe.metric,
                                 count_states(request.recipe, request.context)};
  if (is_json) {
    serialize(Statistics{histogram}, /*options=*/{}, out.json);
    return out.json.end_object();
  }
  for (std::size_t depth = 0; depth < histogram.state_counts.size(); ++depth)
    out.text += str_cat(depth, " ", histogram.state_counts[depth], "\n");
}

}  // namespace

GeneratorRequest parse_request(const Arguments& arguments) {
  const Options options = arguments.to_options();
  if (arguments.has_option("count"))
    return {GenerationMode::count, options.context, parse_count_recipe(arguments, options)};
  return {GenerationMode::write, options.context, parse_table_recipe(arguments, options)};
}

void run_generator(const GeneratorRequest& request, const Arguments& arguments, Output& out) {
  if (request.mode == GenerationMode::count)
    return print_state_counts(request, arguments.has_option("json"), out);
  const std::optional<std::string> path = arguments.get_value("output");
  if (path == "-") {
    if (get_terminal_width(Stream::out) > 0)
      throw Error(
          ErrorCode::bad_input,
          "a table is binary data, but stdout is a terminal; redirect stdout or use -o FILE");
    const std::vector<std::uint8_t> bytes = generate_bytes(request.recipe, request.context);
    return write_stdout({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }

  const ReplacePolicy policy =
      arguments.has_option("force") ? ReplacePolicy::always : ReplacePolicy::matching_table;
  const AnyTable table = path ? generate_file(request.recipe, *path, request.context, policy)
                              : Store(get_table_directories())
                                    .generate_and_save(request.recipe, request.context, policy);
  const TableInfo& info = table.get_info();
  if (arguments.has_option("json")) {
    out.write_table_fields(table);
    out.json.end_object();
  } else {
    out.text =
        str_cat("wrote ", info.name, ": ", format_plural(info.state_count, "state"), ", radius ",
                info.radius, ", ", format_plural(info.file_bytes, "byte"), "\n");
  }
}

}  // namespace slidebase::cli
