// Unicorn's API cannot reach the MIPS FPU, but its saved contexts hold it. This is the start of a context, up to FCSR.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/architecture.hpp"
#include "unicorn/engine.hpp"

namespace lockstep::cpu::vr4300 {

/// In kernel mode, with the FPU on and its registers in pairs.
Engine open_mips_engine();

class RegisterWindow {
public:
    /// The first one in a process finds the registers, by loading known values. Throws std::runtime_error if it cannot.
    explicit RegisterWindow(uc_engine* engine);

    void save() { uc_context_save(engine_, context_.get()); }
    void restore() { uc_context_restore(engine_, context_.get()); }

    /// By index into Registers.
    std::uint32_t get(std::size_t index) const;
    void set(std::size_t index, std::uint32_t value);
    std::uint64_t get_pair(std::size_t index) const { return std::uint64_t{get(index + 1)} << 32U | get(index); }
    void set_pair(std::size_t index, std::uint64_t value) {
        set(index, static_cast<std::uint32_t>(value));
        set(index + 1, static_cast<std::uint32_t>(value >> 32U));
    }

    void get_all(Registers& registers) const;
    /// Unlike `set`, this also brings the FPU's rounding into line with FCSR.
    void set_all(const Registers& registers);

    /// Before a memory hook, Unicorn 2.1.4 notes that it is in a delay slot, and it goes on believing that
    /// in the next block. This takes the note back, and leaves the branch to finish.
    void forget_slot();

    struct Layout;

private:
    const Layout& layout_;
    uc_engine* engine_;
    Context context_;
    Context whole_;
};

}  // namespace lockstep::cpu::vr4300
