#pragma once

#include <chrono>
#include <optional>

#include "slidebase/error.hpp"
#include "slidebase/execution_context.hpp"

namespace slidebase {

/// A time limit whose timer starts on first use, so that a table lookup never reads the clock.
class Deadline {
 public:
  /// The time allowed after a deadline for work without which there would be no result.
  static constexpr double kGraceSeconds = 0.1;

  explicit Deadline(double timeout_seconds) : timeout_seconds_(timeout_seconds) {}

  /// Starts the timer, unless it is already running.
  void start() {
    if (!start_time_) start_time_ = Clock::now();
  }
  /// Returns 0 before start().
  double get_elapsed_seconds() const {
    return start_time_ ? std::chrono::duration<double>(Clock::now() - *start_time_).count() : 0;
  }
  /// Negative after the deadline.
  double get_remaining_seconds() const { return timeout_seconds_ - get_elapsed_seconds(); }
  bool is_expired() const { return get_remaining_seconds() <= 0; }

  /// Starts the timer, and returns a copy of `context` whose progress callback throws an error that
  /// satisfies is_timeout_error() after the deadline. `context` and this object must outlive it.
  ExecutionContext limit_context(const ExecutionContext& context) {
    start();
    const auto on_progress = [this, &context](const Progress& progress) {
      if (context.on_progress && !context.on_progress(progress)) return false;
      if (!is_expired()) return true;
      throw Error(ErrorCode::limit, "the request did not finish within the timeout",
                  /*option=*/"timeout");
    };
    return {context.thread_count, context.max_memory_bytes, on_progress};
  }

 private:
  using Clock = std::chrono::steady_clock;

  double timeout_seconds_;
  std::optional<Clock::time_point> start_time_;
};

inline bool is_timeout_error(const Error& error) { return error.get_option() == "timeout"; }

}  // namespace slidebase
