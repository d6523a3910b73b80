#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "slidebase/text.hpp"

namespace slidebase {

/// Matches brackets across lines. A bracketed list is either a single board, row or object, which
/// is emitted whole, or a collection of boards or objects, which is emitted one element at a time
/// and may have any length.
class ListSplitter {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    /// Receives a non-collection list, from the first bracket to the end of the last line.
    virtual void on_list(std::string_view text, std::uint64_t line_number) = 0;
    /// Receives one element of a collection.
    virtual void on_element(std::string_view text, std::uint64_t line_number) = 0;
    /// Reports a collection that has no closing bracket, or has numbers after it.
    virtual void on_syntax_error(const std::string& message, std::uint64_t line_number) = 0;
    /// Called if a list or element is too long or too deeply nested. Must throw.
    virtual void on_limit_exceeded(const std::string& message, std::uint64_t line_number) = 0;
  };

  ListSplitter(const ShapeConstraints& constraints, Listener& listener)
      : required_cell_count_(
            constraints.required_shape ? constraints.required_shape->get_cell_count() : 0),
        allows_duplicates_(constraints.allows_duplicates),
        listener_(listener) {}

  /// Returns true from the first bracket of a list until finish().
  bool is_active() const { return first_line_number_ > 0; }
  /// Returns true if neither an open list nor an orphan row can include the next line.
  bool is_idle() const { return !is_active() && closed_list_.empty(); }

  /// Returns true if `line` continues the open list, and false if it starts new input after an
  /// unclosed bracket.
  bool is_continuation(std::string_view line) const;

  /// Returns true if `line` is an indented row of the previous list, which a stray bracket closed
  /// early. That list was already reported as invalid, so skip the row. Call for every line, in
  /// order.
  bool is_orphan_row(std::string_view line);

  /// Consumes a line, or a fragment of a line if `ends_line` is false.
  void feed(std::string_view fragment, std::uint64_t line_number, bool ends_line);

  /// Ends the current list, even if brackets remain open.
  void finish();

 private:
  enum class Mode : std::uint8_t { undecided, single, collection };

  /// The range [start, end) of `text_`.
  struct Element {
    std::size_t start;
    std::size_t end;
    std::uint64_t line_number;
  };

  /// Returns true if the innermost open bracket belongs to a call, as in np.array(...).
  bool is_in_call() const { return (call_bits_ & 1) != 0; }
  /// Returns false if the # at text_[hash_offset] is the blank: it is inside a list, and the rest
  /// of its line has no letters and ends with a bracket or a comma.
  bool starts_comment(std::size_t hash_offset) const;
  /// Updates the depths and the open element for the bracket `c` at text_[offset].
  void handle_bracket(char c, std::size_t offset);
  /// Ends `open_element_` at offset `end`, and emits it once the list is known to be a collection.
  void end_element(std::size_t end);
  /// Decides `mode_` from the first and last of `elements_`: returns true if they are objects or
  /// boards, and false if they are the rows or tiles of one board.
  bool is_collection() const;
  std::string_view get_element_text(const Element& element) const;
  /// Decides `mode_` if necessary, reports `elements_` if it is a collection, and clears them.
  void emit_elements();

  int required_cell_count_;  // 0 if unconstrained.
  bool allows_duplicates_;
  Listener& listener_;
  std::uint64_t first_line_number_ = 0;
  std::uint64_t line_number_ = 0;
  Mode mode_ = Mode::undecided;
  std::string text_;
  std::string closed_list_;  // The last nested list, while orphan rows may follow.
  std::vector<Element> elements_;
  Element open_element_{};  // `line_number` is 0 between elements.

  int bracket_depth_ = 0;
  std::uint64_t call_bits_ = 0;  // A bit stack of open brackets; 1 marks a function call.
  int list_depth_ = 0;           // Open brackets, excluding function calls.
  int leading_depth_ = 0;        // The list depth at the first non-bracket character.
  bool has_content_ = false;
  bool has_stray_text_ = false;  // Digits follow the final bracket.
  char open_quote_ = 0;
  bool is_escaped_ = false;
  bool in_comment_ = false;
  char last_char_ = 0;  // The last non-space character.
};

/// Returns true if `text` resembles a JSON object. Does not validate the syntax.
bool is_json_object(std::string_view text);

}  // namespace slidebase
