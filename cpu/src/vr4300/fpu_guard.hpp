// Stands before and after an instruction of Unicorn's FPU, and makes its outcome the VR4300's.
#pragma once

#include <array>

#include "vr4300/fpu.hpp"
#include "vr4300/register_window.hpp"

namespace lockstep::cpu::vr4300 {

class FpuGuard {
public:
    /// Saves the window, and deals with the common case. Otherwise `before` must follow, and `after` if it allows.
    static bool passes(Word instruction, RegisterWindow& window);
    FpuVerdict before(Word instruction, RegisterWindow& window);
    /// The window must be saved first, and restored afterwards.
    void after(Word instruction, RegisterWindow& window);

    /// At the start of a call, nothing is known of the hidden registers.
    void forget() { known_ = 0; }

private:
    /// The FPU has 32 registers of 64 bits. In the mode that games use, f0 to f31 are the halves of the even ones, and
    /// the odd ones are hidden from everything but an operation's `ft` and `fd`.
    std::array<std::uint64_t, 32> hidden_{};
    std::uint32_t known_ = 0;  ///< A bit for each.

    // The instruction in progress.
    Word shown_{};
    std::optional<std::size_t> spare_;  ///< The pair that stands in for a hidden register.
    std::uint64_t spare_value_ = 0;
    std::uint32_t status_ = 0;
    std::optional<FpuCorrection> correction_;
};

}  // namespace lockstep::cpu::vr4300
