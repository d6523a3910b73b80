#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace slidebase {

/// An operation that a user can request. execute() runs the commands up to `stats`, and only the
/// programs implement the others.
enum class Command : std::uint8_t {
  solve,
  count,  ///< `solve --count` on the command line.
  all,    ///< `solve --all` on the command line.
  distance,
  hint,
  solvable,
  check,
  apply,
  shorten,
  draw,
  compare,
  scramble,
  stats,
  export_states,
  verify,
  tables,
  completions,
  generate,
};

/// Indexed by Command.
inline constexpr auto kCommandNames = std::to_array<std::string_view>(
    {"solve", "count", "all", "distance", "hint", "solvable", "check", "apply", "shorten", "draw",
     "compare", "scramble", "stats", "export", "verify", "tables", "completions", "slidebase-gen"});

constexpr std::string_view to_name(Command command) {
  return kCommandNames[static_cast<std::size_t>(command)];
}

/// Returns true if `command` needs one Attempt per board.
constexpr bool requires_attempt(Command command) {
  return command == Command::check || command == Command::apply || command == Command::shorten;
}

class CommandSet {
 public:
  constexpr CommandSet() = default;
  constexpr CommandSet(std::initializer_list<Command> commands) {
    for (const Command command : commands) bits_ |= to_bit(command);
  }

  constexpr bool contains(Command command) const { return (bits_ & to_bit(command)) != 0; }
  constexpr CommandSet operator|(CommandSet other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  static constexpr std::uint32_t to_bit(Command command) {
    return std::uint32_t{1} << static_cast<unsigned>(command);
  }

  std::uint32_t bits_ = 0;
};

}  // namespace slidebase
