#include "util/cpu.hpp"

#ifdef SLIDEBASE_HAS_SIMD_DISPATCH
#include <cpuid.h>
#include <immintrin.h>
#endif

namespace slidebase {

#ifdef SLIDEBASE_HAS_SIMD_DISPATCH
namespace {

constexpr bool has_all_bits(std::uint64_t bits, std::uint64_t mask) {
  return (bits & mask) == mask;
}

/// Uses CPUID directly, because some toolchains lack the runtime behind __builtin_cpu_supports.
[[gnu::target("xsave")]] InstructionSet detect_instruction_set() {
  // XCR0 bits for the register state that the OS must save on a context switch.
  constexpr std::uint64_t kAvxStateMask = 0x06;
  constexpr std::uint64_t kAvx512StateMask = 0xE6;
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  __cpuid(/*leaf=*/1, eax, ebx, ecx, edx);
  if (!has_all_bits(ecx, bit_OSXSAVE | bit_AVX | bit_POPCNT)) return InstructionSet::baseline;
  const auto xcr0 = static_cast<std::uint64_t>(_xgetbv(0));
  __cpuid_count(7, 0, eax, ebx, ecx, edx);  // Every CPU with XSAVE supports leaf 7.
  if (!has_all_bits(xcr0, kAvxStateMask) || !has_all_bits(ebx, bit_AVX2 | bit_BMI | bit_BMI2))
    return InstructionSet::baseline;
  const bool has_avx512 =
      has_all_bits(xcr0, kAvx512StateMask) && has_all_bits(ecx, bit_AVX512VPOPCNTDQ) &&
      has_all_bits(ebx, bit_AVX512F | bit_AVX512BW | bit_AVX512VL | bit_AVX512DQ);
  return has_avx512 ? InstructionSet::avx512 : InstructionSet::avx2;
}

}  // namespace

InstructionSet get_best_instruction_set() {
  static const InstructionSet best = detect_instruction_set();
  return best;
}

#else

InstructionSet get_best_instruction_set() { return InstructionSet::baseline; }

#endif

}  // namespace slidebase
