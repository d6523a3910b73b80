#include "src/cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "src/cli/program.hpp"
#include "util/enum_names.hpp"
#include "util/errors.hpp"

namespace slidebase::cli {
namespace {

/// Every command accepts these.
constexpr std::array<OptionSpec, 2> kBuiltInOptions{{
    {"help", "", OptionSpec::Scope::program, {}, "Print this help", 'h'},
    {"version", "", OptionSpec::Scope::program, {}, "Print the version"},
}};

constexpr auto kExclusiveOptions = std::to_array<std::array<std::string_view, 2>>({
    {"json", "csv"},
    {"all", "count"},
    {"show", "all"},
    {"show", "count"},
    {"show", "csv"},
    {"moves", "moves_file"},
    {"solution", "moves"},
    {"solution", "moves_file"},
    {"quick", "moves"},
    {"quick", "moves_file"},
});

// A board such as "-1 1 3 2" or "- 1 3 2" also starts with '-', and is not an option.
bool is_option_like(const std::string& arg) {
  return arg.size() > 1 && arg[0] == '-' && arg.find_first_of("0123456789 ,") != 1;
}

/// Returns "-f,--file", "--goal" or "-n".
std::string format_option_names(const OptionSpec& spec) {
  const bool has_both = spec.short_name != 0 && spec.name.size() > 1;
  return (has_both ? std::string{'-', spec.short_name, ','} : "") + to_long_option(spec.name);
}

/// Returns one spec for each option name of `usages`, followed by kBuiltInOptions.
std::vector<const OptionSpec*> collect_program_options(std::span<const Usage> usages) {
  std::vector<const OptionSpec*> specs;
  for (const OptionSpec& spec : get_option_specs()) {
    const auto takes_spec = [&](const Usage& usage) {
      return spec.commands.contains(usage.command);
    };
    const auto has_same_name = [&](const OptionSpec* other) { return other->name == spec.name; };
    if (std::any_of(usages.begin(), usages.end(), takes_spec) &&
        std::none_of(specs.begin(), specs.end(), has_same_name))
      specs.push_back(&spec);
  }
  for (const OptionSpec& spec : kBuiltInOptions) specs.push_back(&spec);
  return specs;
}

/// Returns false only if no element of `args` can name the option `spec`.
bool may_be_given(const OptionSpec& spec, std::span<const std::string> args) {
  const std::string name = to_long_option(spec.name);
  const std::string short_name{'-', spec.short_name};
  return std::any_of(args.begin(), args.end(), [&](const std::string& arg) {
    return arg.starts_with(name) || arg.starts_with(short_name);
  });
}

/// Returns `args` in reverse order, as CLI11 takes them. "--name=" becomes "--name" and an empty
/// value, because CLI11 would take the next argument for the value.
std::vector<std::string> to_cli11_arguments(std::span<const std::string> args) {
  std::vector<std::string> result;
  for (const std::string& arg : args) {
    const bool has_empty_value = arg.starts_with("--") && arg.find('=') == arg.size() - 1;
    result.push_back(has_empty_value ? arg.substr(0, arg.size() - 1) : arg);
    if (has_empty_value) result.emplace_back();
  }
  return {result.rbegin(), result.rend()};
}

/// Returns the last value that `args` give to the flag `spec`. CLI11 cannot do this, because it
/// reads `--force=` as true.
bool parse_flag(const OptionSpec& spec, std::span<const std::string> args) {
  // The values at even indices mean true.
  constexpr std::array<std::string_view, 8> kValues{"true", "false", "yes", "no",
                                                    "on",   "off",   "1",   "0"};
  const std::string name = to_long_option(spec.name);
  bool is_enabled = true;
  for (const std::string& arg : args) {
    if (arg == name) is_enabled = true;
    if (arg.starts_with(name + '='))
      is_enabled = parse_enum("value of " + name, arg.substr(name.size() + 1), kValues) % 2 == 0;
  }
  return is_enabled;
}

/// Appends `words` in lines of at most 80 columns that are indented by `indent`. The last line of
/// `text` must have `indent` columns.
void append_wrapped(std::string& text, std::string_view words, std::size_t indent) {
  constexpr std::size_t kLineWidth = 80;
  while (indent + words.size() > kLineWidth) {
    const std::size_t line_size = words.rfind(' ', kLineWidth - indent);
    text.append(words.substr(0, line_size)).append(1, '\n').append(indent, ' ');
    words.remove_prefix(line_size + 1);
  }
  text.append(words) += '\n';
}

void append_option_help(std::string& text, const OptionSpec& spec) {
  constexpr std::size_t kHelpColumn = 24;
  const std::string synopsis = str_cat("  ", format_option_names(spec), " ", spec.value_name);
  text += synopsis;
  if (synopsis.size() >= kHelpColumn) text += '\n';
  text.append(synopsis.size() >= kHelpColumn ? kHelpColumn : kHelpColumn - synopsis.size(), ' ');
  append_wrapped(text, spec.help, kHelpColumn);
}

}  // namespace

std::string to_long_option(std::string_view name) {
  std::string text = str_cat(name.size() == 1 ? "-" : "--", name);
  std::replace(text.begin(), text.end(), '_', '-');
  return text;
}

// Options may precede the subcommand, so they all belong to the main program, and validate() checks
// them against the registry.
Arguments::Arguments(std::string_view program, std::span<const Usage> usages,
                     std::vector<std::string> args)
    : program_(program), usage_(usages.data()), accepts_subcommands_(usages.size() > 1) {
  // CLI11 forgets a "--" when a subcommand ends, so it does not see the operands after one.
  const auto terminator = std::find(args.begin(), args.end(), "--");
  const std::span<const std::string> option_args(args.data(), terminator - args.begin());

  // CLI11 would silently drop "++", its subcommand terminator.
  if (std::count(args.begin(), terminator, "++") > 0) throw_bad_input("unexpected argument '++'");

  CLI::App app;
  app.set_help_flag();  // Removes CLI11's own --help.
  app.allow_extras();   // A positional option would split "[1,2]" into two values.
  app.fallthrough();
  app.require_subcommand(/*min=*/0, /*max=*/1);
  std::vector<std::pair<const OptionSpec*, const CLI::Option*>> options;
  for (const OptionSpec* spec : collect_program_options(usages)) {
    // Registering every option would take twice the instructions of a 3x3 query.
    if (!may_be_given(*spec, option_args)) continue;
    const std::string names = format_option_names(*spec);
    options.emplace_back(
        spec, spec->value_name.empty() ? app.add_flag(names) : app.add_option(names)->take_last());
  }
  for (const Usage& usage : accepts_subcommands_ ? usages : usages.first(0)) {
    app.add_subcommand(std::string(to_name(usage.command)))->callback([this, &usage] {
      usage_ = &usage;
      has_subcommand_ = true;
    });
  }
  try {
    app.parse(to_cli11_arguments(option_args));
  } catch (const CLI::ArgumentMismatch&) {  // An option takes any next argument, so it was last.
    throw_bad_input("the option ", quote_excerpt(option_args.back()), " needs a value");
  }

  for (const auto& [spec, option] : options) {
    if (option->count() == 0) continue;
    GivenOption& given = given_options_.emplace_back(GivenOption{spec, option->results().back()});
    if (!spec->value_name.empty()) continue;
    given.value = "true";
    if (!parse_flag(*spec, option_args)) given.value.reset();
  }
  operands = app.remaining(/*recurse=*/true);
  if (const auto arg = std::find_if(operands.begin(), operands.end(), is_option_like);
      arg != operands.end())
    throw_bad_input(make_unknown_option_error(*arg).what(), "; see ", get_invocation(), " --help");
  if (terminator != args.end()) operands.insert(operands.end(), terminator + 1, args.end());
}

Command Arguments::get_command() const {
  if (usage_->command != Command::solve) return usage_->command;
  if (has_option("all")) return Command::all;
  return has_option("count") ? Command::count : Command::solve;
}

std::string Arguments::get_invocation() const {
  return accepts_subcommands_ ? str_cat(program_, " ", to_name(usage_->command))
                              : str_cat(program_);
}

bool Arguments::print_help_or_version() const {
  if (has_option("version")) write_stdout("slidebase " SLIDEBASE_VERSION "\n");
  if (!has_option("help")) return has_option("version");
  std::string text;
  append_wrapped(text, usage_->summary, /*indent=*/0);
  text += str_cat("\nUsage: ", get_invocation(), " [OPTIONS]", usage_->operands.empty() ? "" : " ",
                  usage_->operands, "\n\nOptions, with their defaults in brackets:\n");
  for (const OptionSpec& spec : get_option_specs()) {
    if (spec.commands.contains(usage_->command)) append_option_help(text, spec);
  }
  for (const OptionSpec& spec : kBuiltInOptions) append_option_help(text, spec);
  write_stdout(str_cat(text, "\nExamples:", usage_->examples, "\n"));
  return true;
}

void Arguments::validate() const {
  try {
    for (const auto& [spec, value] : given_options_) {
      const bool is_built_in = spec->name == "help" || spec->name == "version";
      if (!is_built_in) require_option_of_command(spec->name, usage_->command);
    }
    if (usage_->operands.empty() && !operands.empty())
      throw_bad_input("unexpected argument ", quote_excerpt(operands[0]));
  } catch (const Error& error) {
    throw_bad_input(error.what(), "; see ", get_invocation(), " --help");
  }
  for (const auto& [first, second] : kExclusiveOptions) {
    if (has_option(first) && has_option(second))
      throw_bad_input(to_long_option(first), " cannot be combined with ", to_long_option(second));
  }
}

Options Arguments::to_options() const {
  std::vector<OptionValue> values;
  for (const auto& [spec, value] : given_options_) {
    if (value && spec->scope == OptionSpec::Scope::library) values.push_back({spec->name, *value});
  }
  return parse_options(values, get_command());
}

std::optional<std::string> Arguments::get_value(std::string_view name) const {
  for (const auto& [spec, value] : given_options_) {
    if (spec->name == name) return value;
  }
  return {};
}

}  // namespace slidebase::cli
