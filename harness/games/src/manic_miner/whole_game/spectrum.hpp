// As much of a ZX Spectrum as a recording needs: no display, no sound and no timing. Errors give the cause alone.
#pragma once

#include <functional>

#include "cpu/free_z80.hpp"
#include "manic_miner/machine/memory_map.hpp"
#include "manic_miner/machine/spectrum_file.hpp"

namespace lockstep::games::manic_miner {

class Spectrum {
public:
    /// All but the memory.
    struct Processor {
        cpu::Registers registers;
        cpu::Address pc;
        u16 halted;
        u16 is_paged;
    };

    /// The ROM is the first 16K of `memory`, and is missing if those are zeros.
    /// `on_arrival` is called before the instruction at any of `landmarks`.
    Spectrum(ConstRam memory, std::span<const cpu::Address> landmarks, std::function<void(cpu::Address)> on_arrival);
    Spectrum(const Spectrum&) = delete;
    Spectrum& operator=(const Spectrum&) = delete;

    /// Throws Error for a machine whose memory is not flat.
    void load(const SpectrumFile& snapshot);

    /// Throws Error if it would go to a ROM that is missing.
    void interrupt();
    /// Throws Error if the program needs the missing ROM, or changes pages.
    void run(u32 fetches, std::function<u8(u16 port)> read_port);

    Processor processor() const;
    void set_processor(const Processor& processor);
    u32 register_named(std::string_view name) const;
    const cpu::Memory& memory() const { return cpu_->machine().memory(); }
    Ram ram() const { return ram_of(cpu_->machine()); }

private:
    cpu::RegisterPart part_named(std::string_view name) const;
    /// Which ROM a 128K machine has in place is not followed.
    bool has_rom() const { return rom_given_ && !is_paged_; }
    [[noreturn]] void refuse_rom(const std::string& need) const;

    std::unique_ptr<cpu::FreeZ80> cpu_;
    std::function<void(cpu::Address)> on_arrival_;
    cpu::FreeZ80::Position position_;
    bool rom_given_;
    bool is_paged_ = false;
    std::optional<u16> paging_port_;  ///< The first that the program wrote to.
};

}  // namespace lockstep::games::manic_miner
