// The `completions` command: shell scripts that are generated from the option registry.

#include <algorithm>

#include "lookup/commands.hpp"
#include "util/enum_names.hpp"
#include "util/errors.hpp"

namespace slidebase::cli {
namespace {

/// Returns the valid values of `spec`, separated by spaces, or "" if they are not enumerated.
std::string format_choices(const OptionSpec& spec) {
  std::string choices;
  if (spec.name == "goal") {
    for (const NamedGoal& goal : kNamedGoals)
      choices += str_cat(choices.empty() ? "" : " ", goal.name);
  } else if (spec.value_name.find('|') != std::string_view::npos) {
    choices = spec.value_name;
    std::replace(choices.begin(), choices.end(), '|', ' ');
  }
  return choices;
}

std::string format_command_names() {
  std::string names;
  for (const Usage& usage : get_usages())
    names += str_cat(names.empty() ? "" : " ", to_name(usage.command));
  return names;
}

/// Calls visit(command) for each subcommand of slidebase, and for slidebase-gen.
template <class Visitor>
void for_each_command(const Visitor& visit) {
  for (const Usage& usage : get_usages()) visit(usage.command);
  visit(Command::generate);
}

/// Returns the function that Bash and Zsh share. It sets `candidates` to the words that can follow
/// the word `previous` in `command`, and leaves it empty where a file name is expected.
std::string format_candidate_function() {
  std::string script = "_slidebase_find_candidates() {\n  case $command in\n";
  for_each_command([&](Command command) {
    script += str_cat("    ", to_name(command), ") candidates='--help");
    for (const OptionSpec& spec : get_option_specs()) {
      if (spec.commands.contains(command)) script += str_cat(" ", to_long_option(spec.name));
    }
    script += "' ;;\n";
  });
  script +=
      str_cat("  esac\n  case $current in\n    -*) ;;\n    *) candidates=$commands ;;\n",
              "  esac\n  case $previous in\n    completions) candidates='bash zsh fish' ;;\n");
  for (const OptionSpec& spec : get_option_specs()) {
    if (spec.value_name.empty()) continue;
    script += str_cat("    ", spec.short_name != 0 ? std::string{'-', spec.short_name, '|'} : "",
                      to_long_option(spec.name), ") candidates='", format_choices(spec), "' ;;\n");
  }
  return script + "  esac\n}\n";
}

/// Returns the statements that set `command`, and that set `commands` unless the array `words`
/// already has a command.
std::string format_command_detection(std::string_view words) {
  return str_cat("  local command=solve commands='", format_command_names(),
                 "' candidates word\n  for word in \"${", words, R"([@]}"; do
    word=${word##*/}
    [[ " $commands slidebase-gen " == *" $word "* ]] && command=$word commands= && break
  done
  _slidebase_find_candidates
)");
}

std::string format_bash_script() {
  return str_cat(format_candidate_function(), R"(_slidebase() {
  local current=$2 previous=$3 previous_words=("${COMP_WORDS[@]:0:COMP_CWORD}")
)",
                 format_command_detection("previous_words"),
                 R"(  COMPREPLY=($(compgen -W "$candidates" -- "$current"))
}
complete -o default -F _slidebase slidebase slidebase-gen
)");
}

std::string format_zsh_script() {
  return str_cat("#compdef slidebase slidebase-gen\n", format_candidate_function(),
                 R"(_slidebase() {
  local current=$words[CURRENT] previous=$words[CURRENT-1]
  local -a previous_words=(${words[1,CURRENT-1]})
)",
                 format_command_detection("previous_words"),
                 R"(  if [[ $candidates ]]; then compadd -- ${=candidates}; else _files; fi
}
if [[ $funcstack[1] == _slidebase ]]; then _slidebase; else compdef _slidebase slidebase slidebase-gen; fi
)");
}

std::string format_fish_script() {
  const std::string no_command =
      str_cat("not __fish_seen_subcommand_from ", format_command_names());
  std::string script =
      str_cat("complete -c slidebase -f -n '", no_command, "' -a '", format_command_names(), "'\n",
              "complete -c slidebase -f -n '__fish_seen_subcommand_from "
              "completions' -a 'bash zsh fish'\n");
  for_each_command([&](Command command) {
    const std::string target =
        command == Command::generate
            ? "slidebase-gen"
            : str_cat("slidebase -n '__fish_seen_subcommand_from ", to_name(command),
                      command == Command::solve ? "; or " + no_command : "", "'");
    for (const OptionSpec& spec : get_option_specs()) {
      if (!spec.commands.contains(command)) continue;
      script += str_cat("complete -c ", target, " -d \"", spec.help, "\"");
      if (spec.short_name != 0) script += std::string{' ', '-', 's', ' ', spec.short_name};
      if (spec.name.size() > 1) script += str_cat(" -l ", to_long_option(spec.name).substr(2));
      if (spec.value_name == "FILE") {
        script += " -r -F";
      } else if (!spec.value_name.empty()) {
        script += str_cat(" -x -a '", format_choices(spec), "'");
      }
      script += '\n';
    }
  });
  return script;
}

}  // namespace

void run_completions_command(const CommandContext& context) {
  constexpr std::array<std::string_view, 3> kShellNames{"bash", "zsh", "fish"};
  constexpr std::array kFormatters{format_bash_script, format_zsh_script, format_fish_script};
  const std::vector<std::string>& operands = context.arguments.operands;
  if (operands.size() != 1) throw_bad_input("completions needs one argument: bash, zsh or fish");
  context.out.text = kFormatters[parse_enum("shell", operands[0], kShellNames)]();
}

}  // namespace slidebase::cli
