#include "api/option_registry.hpp"

#include "api/error_hints.hpp"
#include "support/catch.hpp"

namespace slidebase::testing {
namespace {

Options parse_for(Command command, const std::vector<OptionValue>& values) {
  return parse_options(values, command);
}

TEST_CASE("Options::set_by_name parses exactly the library options of the registry") {
  for (const OptionSpec& spec : get_option_specs()) {
    CAPTURE(spec.name);
    bool is_known = true;
    try {
      is_known = Options().set_by_name(spec.name, "no such value");
    } catch (const Error& error) {
      CHECK_THAT(error.what(), has_substring("'"));  // The message quotes the user's text.
    }
    CHECK(is_known == (spec.scope == OptionSpec::Scope::library));
  }
}

TEST_CASE("Every value that the registry lists for a library option is valid") {
  for (const OptionSpec& spec : get_option_specs()) {
    std::string_view choices = spec.value_name;
    if (spec.scope != OptionSpec::Scope::library || choices.find('|') == std::string::npos)
      continue;
    for (std::size_t end = 0; end != std::string::npos; choices.remove_prefix(end + 1)) {
      end = choices.find('|');
      CAPTURE(spec.name, choices.substr(0, end));
      CHECK(Options().set_by_name(spec.name, choices.substr(0, end)));
    }
  }
}

TEST_CASE("No command has two registry entries for one option") {
  for (std::size_t index = 0; index < kCommandNames.size(); ++index) {
    std::vector<std::string_view> names;
    for (const OptionSpec& spec : get_option_specs()) {
      if (!spec.commands.contains(static_cast<Command>(index))) continue;
      CAPTURE(kCommandNames[index], spec.name);
      CHECK(std::count(names.begin(), names.end(), spec.name) == 0);
      names.push_back(spec.name);
    }
  }
}

TEST_CASE("parse_options refuses an option that has no effect on the command") {
  const OptionValue quick{"quick", "true"};
  CHECK_ERROR(bad_input, "quick has no effect on distance", parse_for(Command::distance, {quick}));
  CHECK_ERROR(bad_input, "quick has no effect", parse_for(Command::count, {quick}));
  CHECK_ERROR(bad_input, "quick has no effect", parse_for(Command::draw, {quick}));
  CHECK_ERROR(bad_input, "limit has no effect", parse_for(Command::solve, {{"limit", "2"}}));
  CHECK_ERROR(bad_input, "effort has no effect", parse_for(Command::solve, {{"effort", "2"}}));
  CHECK_ERROR(bad_input, "no option 'json'", parse_for(Command::solve, {{"json", "true"}}));
  CHECK(parse_for(Command::solve, {{"effort", "2"}, quick}).effort == 2);
  CHECK_FALSE(parse_for(Command::distance, {{"quick", "false"}}).quick);
}

TEST_CASE("parse_options does not check a solver's default options against the command") {
  const std::vector<OptionValue> values{{"effort", "2"}, {"seed", "7"}};
  const Options defaults = parse_options(values, {});
  CHECK(parse_options({}, Command::distance, defaults).scramble.seed == 7U);
}

TEST_CASE("An error's hint spells options in the syntax of the interface") {
  const Error error(ErrorCode::io, "t exists", "force");
  CHECK(format_error_with_hint(error) == "t exists; use --force to replace the file");
  CHECK(format_error_with_hint(error, OptionSyntax::keyword) ==
        "t exists; use force= to replace the file");
}

}  // namespace
}  // namespace slidebase::testing
