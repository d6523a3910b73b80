#pragma once

#include <string>
#include <vector>

#include "slidebase/reader.hpp"
#include "util/string_format.hpp"

namespace slidebase::testing {

using Entries = std::vector<std::string>;

inline constexpr const char* kDepth31Board = "8 6 7/2 5 4/3 0 1";

/// Runs a BoardReader and records its callbacks, with one entry per board or error.
class RecordingListener final : BoardReader::Listener {
 public:
  /// The caller supplies the input through feed().
  explicit RecordingListener(const BoardReader::Config& config) : reader_(config, *this) {}
  /// Parses all of `text`, split into chunks of `chunk_bytes`.
  explicit RecordingListener(std::string_view text, const BoardReader::Config& config = {},
                             std::size_t chunk_bytes = SIZE_MAX)
      : RecordingListener(config) {
    for (; !text.empty(); text.remove_prefix(std::min(chunk_bytes, text.size())))
      feed(text.substr(0, chunk_bytes));
    reader_.finish();
  }

  void feed(std::string_view text) { reader_.feed(text); }

  /// Per entry: Board::str(), "error" for an invalid board, or "stream_error".
  Entries boards;
  /// Per entry: "LINE: GOAL|ID|MOVES" for a valid board, or else "LINE: MESSAGE".
  Entries details;
  Entries warnings;

 private:
  void on_boards(const BoardBatch& batch) override {
    for (std::size_t i = 0; i < batch.boards.size(); ++i) {
      const RecordMetadata metadata = batch.metadata.empty() ? RecordMetadata{} : batch.metadata[i];
      boards.push_back(batch.boards[i].str());
      details.push_back(str_cat(batch.line_numbers[i], ": ", batch.goal.str(), "|",
                                metadata.id.value_or(""), "|", metadata.moves.value_or("")));
    }
  }
  void on_bad_board(std::uint64_t line_number, const Error& error, const RecordMetadata&) override {
    record_error("error", line_number, error.what());
  }
  void on_stream_error(std::uint64_t line_number, const Error& error) override {
    record_error("stream_error", line_number, error.what());
  }
  void on_warning(std::uint64_t, const Error& warning) override {
    warnings.emplace_back(warning.what());
  }
  void on_skipped_headings(std::uint64_t, std::uint64_t) override {}

  void record_error(const char* kind, std::uint64_t line_number, const std::string& message) {
    boards.emplace_back(kind);
    details.push_back(str_cat(line_number, ": ", message));
  }

  BoardReader reader_;
};

}  // namespace slidebase::testing
