#pragma once

#include <chrono>
#include <optional>

#include "slidebase/execution_context.hpp"

namespace slidebase::cli {

/// Shows the progress of a long call on stderr, if stderr is a terminal.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  /// Returns a callback for ExecutionContext::on_progress, which must not outlive this bar. The
  /// callback throws ErrorCode::cancelled after an interrupt.
  std::function<bool(const Progress&)> make_callback() {
    return [this](const Progress& progress) {
      update(progress);
      return true;
    };
  }

  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  void update(const Progress& progress);

  std::optional<Progress::Stage> stage_;  // Unset until the first displayable update.
  Clock::time_point stage_start_;
  Clock::time_point next_redraw_;
  bool is_visible_ = false;
};

}  // namespace slidebase::cli
