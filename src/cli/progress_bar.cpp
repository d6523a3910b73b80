#include "src/cli/progress_bar.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "src/cli/program.hpp"
#include "util/string_format.hpp"

namespace slidebase::cli {
namespace {

constexpr std::chrono::milliseconds kInitialDelay(200);
constexpr std::chrono::milliseconds kRedrawInterval(100);
constexpr int kBarWidth = 16;

}  // namespace

void ProgressBar::update(const Progress& progress) {
  throw_if_interrupted();
  // Solving has reported neither a fraction nor a bound, so there is nothing to display.
  if (progress.stage >= Progress::Stage::solving && progress.fraction == 0 && progress.depth == 0)
    return erase();
  const Clock::time_point now = Clock::now();
  if (!stage_) next_redraw_ = now + kInitialDelay;
  if (std::exchange(stage_, progress.stage) != progress.stage) stage_start_ = now;
  if (now < next_redraw_) return;
  next_redraw_ = now + kRedrawInterval;
  const int width = get_terminal_width(Stream::err);
  if (width == 0) return;

  // Indexed by Progress::Stage: `generating` is labeled "searching", and `searching` "solving".
  constexpr std::array kStageLabels{"searching", "writing",  "reading",
                                    "checking",  "scanning", "solving"};
  const auto filled_width =
      static_cast<std::size_t>(std::clamp(progress.fraction, 0.0, 1.0) * kBarWidth);
  std::string line = str_cat(
      kStageLabels[static_cast<std::size_t>(progress.stage)], " [", std::string(filled_width, '#'),
      std::string(kBarWidth - filled_width, '.'), "] ", std::lround(progress.fraction * 100), "%");
  if (progress.state_count > 0)
    line +=
        str_cat(" depth ", progress.depth, ", ", format_thousands(progress.state_count), " states");
  if (progress.stage == Progress::Stage::searching && progress.depth > 0) {
    line += str_cat(", at least ", progress.depth, " moves");
    if (progress.upper_bound > 0) line += str_cat(" and at most ", progress.upper_bound);
  }
  // Extrapolates the remaining time linearly, once more than 2% of the stage is complete.
  if (progress.fraction > 0.02) {
    const double elapsed_seconds = std::chrono::duration<double>(now - stage_start_).count();
    const long eta_seconds = std::lround(elapsed_seconds / progress.fraction - elapsed_seconds);
    line += eta_seconds < 100 ? str_cat(", ", eta_seconds, " s left")
                              : str_cat(", ", (eta_seconds + 30) / 60, " min left");
  }
  // Leaves the last column empty, so that the line does not wrap. ESC [K erases the remainder.
  write_stderr(str_cat("\r", line.substr(0, static_cast<std::size_t>(width) - 1), "\x1B[K"));
  is_visible_ = true;
}

void ProgressBar::erase() {
  if (std::exchange(is_visible_, false)) write_stderr("\r\x1B[K");
}

}  // namespace slidebase::cli
