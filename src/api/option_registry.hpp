#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "api/command.hpp"
#include "slidebase/options.hpp"

/// The option registry states once which options each command takes. Validation in every language,
/// --help and the shell completions are derived from it.
namespace slidebase {

/// An option has one OptionSpec for each meaning, and no command is in two specs of one name.
struct OptionSpec {
  enum class Scope : std::uint8_t {
    library,  ///< Options::set_by_name() parses the option, so every language has it.
    program,  ///< Only the command line has the option.
  };

  std::string_view name;  ///< In snake_case. The command line spells "any_length" as --any-length.
  /// The placeholder in --help, or the valid values separated by "|". Empty for a flag.
  std::string_view value_name;
  Scope scope;
  CommandSet commands;
  std::string_view help;
  char short_name = 0;
};

/// Returns every option, in the order of --help.
std::span<const OptionSpec> get_option_specs();

/// Returns the command that execute() runs under `name`, or throws ErrorCode::bad_input.
Command parse_command(std::string_view name);

/// Returns the ErrorCode::bad_input for an option that is not in the registry.
Error make_unknown_option_error(std::string_view name);
/// make_unknown_option_error() marks its errors with the option name "help".
inline bool is_unknown_option_error(const Error& error) { return error.get_option() == "help"; }

/// Throws ErrorCode::bad_input if the registered option `name` is not an option of `command`.
void require_option_of_command(std::string_view name, Command command);

/// An option as a user gave it. The value of a flag is "true" or "false".
struct OptionValue {
  std::string_view name;
  std::string value;
};

/// Returns `defaults` overridden by the library options in `values`. Throws ErrorCode::bad_input
/// for an unknown name or an invalid value and, if `command` is set, for an option in `values` that
/// has no effect on `command`. A flag that is false is always accepted.
Options parse_options(std::span<const OptionValue> values, std::optional<Command> command,
                      Options defaults = {});

}  // namespace slidebase
