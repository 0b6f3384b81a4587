// Where the VR4300's FPU departs from Unicorn's: it leaves denormals, most NaNs and overflowing conversions to
// software.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "cpu/machine.hpp"
#include "vr4300/decode.hpp"

namespace lockstep::cpu::vr4300 {

struct FpuOperands {
    std::uint64_t fs;  ///< The register pair; a single is in the low half.
    std::uint64_t ft;
    std::uint32_t fcsr;
};

/// What to change once Unicorn has run the instruction.
struct FpuCorrection {
    std::optional<std::uint64_t> result;
    std::uint32_t causes = 0;
};

struct FpuVerdict {
    Stop stop = Stop::returned;  ///< Or a trap or refusal, for `cause`.
    std::string_view cause;
    std::optional<FpuCorrection> correction;
};

/// The quick test: the operands are so far from every limit that Unicorn is exact.
bool is_ordinary(Word instruction, const FpuOperands& operands);

FpuVerdict examine(Word instruction, const FpuOperands& operands);

bool gives_double(Word instruction);

/// A 32-bit result fills its whole pair, with zero in the odd register.
bool clears_odd_half(Word instruction);

/// Names the exception in FCSR's cause field.
std::string_view describe_causes(std::uint32_t status);

}  // namespace lockstep::cpu::vr4300
