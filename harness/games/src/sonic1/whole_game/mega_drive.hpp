// As much of a Mega Drive as decides play: the 68000, its memory and the first pad. Nothing takes time, so the video
// chip and the Z80 are always ready, and what is written to them is lost.
#pragma once

#include "cpu/m68000_interpreter.hpp"
#include "sonic1/machine/cartridge.hpp"
#include "sonic1/machine/memory_map.hpp"

namespace lockstep::games::sonic1 {

class MegaDrive final : private cpu::m68000::Bus {
public:
    static constexpr unsigned horizontal_interrupt = 4;
    static constexpr unsigned vertical_interrupt = 6;

    /// At power-on, with RAM zeroed.
    MegaDrive(const Cartridge& cartridge, bool fifty_hertz);

    cpu::m68000::Interpreter& cpu() { return cpu_; }
    cpu::Memory& memory() { return memory_; }
    const cpu::Memory& memory() const { return memory_; }

    /// Quicker than memory(), for addresses from ram::start on.
    std::span<const u8> ram() const { return ram_; }
    u8 byte(cpu::Address address) const { return ram_[address % ram::size]; }
    u16 word(cpu::Address address) const { return wrap<u16>(byte(address) << 8U | byte(address + 1)); }

    /// What the pad gives from now on, laid out as the game keeps it.
    void hold(u8 buttons) { buttons_ = buttons; }
    bool wants_horizontal_interrupts() const { return (latches_.video_mode & 0x10U) != 0; }

    /// The caller clears these: whether the pad was read, and a bit for each watched byte that was written.
    bool pad_was_read = false;
    u32 watched_writes = 0;
    /// At most 32 bytes of RAM.
    void watch_writes(cpu::Address at, u32 size);

    void save(std::string& snapshot) const;
    void restore(std::string_view& snapshot);

private:
    struct Latches {
        u8 video_mode = 0;    ///< The video chip's register 0.
        u8 half_command = 0;  ///< It has had the first word of an address.
        u8 pad_select = 0x40;
    };

    std::optional<cpu::Result> fetch(cpu::Address at, cpu::Address address, u32& word) override;
    std::optional<cpu::Result> read(cpu::Address at, cpu::Address address, unsigned width, u32& value) override;
    std::optional<cpu::Result> write(cpu::Address at, cpu::Address address, unsigned width, u32 value) override;
    u8 read_port(cpu::Address address);
    void command_video(u32 word);

    cpu::Memory memory_;
    std::span<u8> ram_;
    mutable cpu::m68000::Interpreter cpu_{*this};
    bool fifty_hertz_;
    cpu::Address watched_ = 0;
    u8 buttons_ = 0;
    Latches latches_;
};

}  // namespace lockstep::games::sonic1
