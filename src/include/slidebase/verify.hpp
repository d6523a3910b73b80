#pragma once

#include <cstdint>

#include "slidebase/table.hpp"

namespace slidebase {

enum class VerificationMode : std::uint8_t {
  automatic,  ///< Check every state, or a sample if that would take over about a minute.
  full,       ///< Always check every state.
};

struct VerificationResult {
  bool is_proven = false;  ///< False if only a sample of the states was checked.
  std::uint64_t checked_state_count = 0;
};

/// Verifies the checksums of the whole file, and then the stored distances, using a reference
/// implementation that shares no arithmetic with the generator. Throws ErrorCode::damaged at the
/// first error.
VerificationResult verify(const AnyTable& table,
                          VerificationMode mode = VerificationMode::automatic,
                          const ExecutionContext& context = {});

}  // namespace slidebase
