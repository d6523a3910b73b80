#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/option_registry.hpp"

/// Command-line parsing. Only arguments.cpp includes CLI11, which is slow to compile.
namespace slidebase::cli {

/// A command's help text. Its options are in the option registry.
struct Usage {
  Command command;
  std::string_view operands;  ///< The synopsis, such as "[BOARD]"; empty if none are accepted.
  std::string_view summary;
  std::string_view examples;
};

/// Returns "--any-length" for "any_length", and "-n" for "n".
std::string to_long_option(std::string_view name);

/// A parsed command line. Options have their names from the registry, such as "moves_file".
class Arguments {
 public:
  /// If `usages` has several commands, each is a subcommand and the first is the default. `program`
  /// and `usages` must outlive this object. Throws ErrorCode::bad_input for an unknown or malformed
  /// option.
  Arguments(std::string_view program, std::span<const Usage> usages, std::vector<std::string> args);

  /// Returns false if the arguments name no subcommand.
  bool has_subcommand() const { return has_subcommand_; }
  /// Returns Command::all or Command::count for `solve` with that flag.
  Command get_command() const;

  /// Prints the help or the version and returns true, if either was requested.
  bool print_help_or_version() const;
  /// Throws ErrorCode::bad_input for an option or operand that the command does not accept, and for
  /// options that exclude each other.
  void validate() const;
  /// Returns the library options. Throws like parse_options().
  Options to_options() const;

  /// Returns "true" for an enabled flag, and nullopt for a disabled flag.
  std::optional<std::string> get_value(std::string_view name) const;
  bool has_option(std::string_view name) const { return get_value(name).has_value(); }

  std::vector<std::string> operands;

 private:
  struct GivenOption {
    const OptionSpec* spec;
    std::optional<std::string> value;  // Unset for a disabled flag.
  };

  /// Returns "slidebase solve" or "slidebase-gen".
  std::string get_invocation() const;

  std::string_view program_;
  const Usage* usage_;
  bool accepts_subcommands_;
  bool has_subcommand_ = false;
  std::vector<GivenOption> given_options_;
};

}  // namespace slidebase::cli
