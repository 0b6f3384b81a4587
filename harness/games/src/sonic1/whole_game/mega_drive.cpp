#include "sonic1/whole_game/mega_drive.hpp"

#include <algorithm>
#include <bit>

#include "model/binding.hpp"
#include "sonic1/whole_game/snapshot.hpp"

namespace lockstep::games::sonic1 {
namespace {

namespace bus {
constexpr cpu::Address lines = 0xFFFFFF;
constexpr Extent cartridge{0, 0x400000};
constexpr Extent unanswered{0x800000, 0x200000};  ///< An access here never ends.
constexpr cpu::Address version = 0xA10001;
constexpr cpu::Address first_pad = 0xA10003;
constexpr cpu::Address second_pad = 0xA10005;
constexpr Extent video{0xC00000, 8};
constexpr Extent video_control{0xC00004, 4};
constexpr Extent work_ram{0xE00000, 0x200000};
}  // namespace bus

/// A cartridge repeats at the next power of two.
u32 mirrored_size(const Cartridge& cartridge) {
    return std::max(std::bit_ceil(wrap<u32>(cartridge.bytes.size())), cpu::m68000::Interpreter::page_size);
}

std::optional<cpu::Result> bus_fault(cpu::Address at, std::string_view use, cpu::Address address) {
    return cpu::Result{.stop = cpu::Stop::trap,
                       .at = at,
                       .cause = fmt::format("{} 0x{:06X}, outside memory", use, address & bus::lines)};
}

}  // namespace

MegaDrive::MegaDrive(const Cartridge& cartridge, bool fifty_hertz)
    : memory_(cpu::architecture(cpu::Kind::m68000),
              std::array{cpu::Region{0, mirrored_size(cartridge), false}, cpu::Region{ram::start, ram::size, true}}),
      ram_(memory_.bytes(ram::start, ram::size)),
      fifty_hertz_(fifty_hertz) {
    const std::span<u8> rom = memory_.bytes(0, mirrored_size(cartridge));
    std::ranges::copy(cartridge.bytes, rom.begin());
    for (cpu::Address at = 0; bus::cartridge.contains(at); at += mirrored_size(cartridge)) {
        cpu_.map(at, rom, false);
    }
    for (cpu::Address at = bus::work_ram.at; bus::work_ram.contains(at); at += ram::size) {
        cpu_.map(at, ram_, true);
    }
    const cpu::Architecture& m68000 = cpu::architecture(cpu::Kind::m68000);
    std::ranges::transform(m68000.registers, cpu_.registers().begin(), &cpu::Register::initial);
    cpu_.registers()[m68000.stack_pointer] = memory_.read<u32>(0);
    cpu_.pc() = memory_.read<u32>(4);
}

void MegaDrive::watch_writes(cpu::Address at, u32 size) {
    watched_ = at;
    cpu_.divert_writes(at, size);
}

std::optional<cpu::Result> MegaDrive::fetch(cpu::Address at, cpu::Address address, u32& /*word*/) {
    return bus_fault(at, "execution at", address);
}

std::optional<cpu::Result> MegaDrive::read(cpu::Address at, cpu::Address address, unsigned width, u32& value) {
    address &= bus::lines;
    if (bus::unanswered.contains(address)) {
        return bus_fault(at, "read of", address);
    }
    if (bus::video.contains(address)) {
        latches_.half_command = 0;
    }
    for (unsigned i = 0; i < width; ++i) {
        value = value << 8U | read_port((address + i) | 1U);
    }
    return std::nullopt;
}

u8 MegaDrive::read_port(cpu::Address address) {
    if (address == bus::version) {
        return fifty_hertz_ ? 0xE0 : 0xA0;  // Overseas, with no disk drive.
    }
    if (address != bus::first_pad && address != bus::second_pad) {
        return 0;
    }
    pad_was_read = true;
    // A line is low for a button that is down. With the select line low, A and Start take the places of B and C.
    const u32 down = address == bus::first_pad ? buttons_ : 0;
    return wrap<u8>(latches_.pad_select != 0 ? 0x7FU & ~(down & 0x3FU)
                                             : 0x33U & ~((down & 0x03U) | (down >> 2U & 0x30U)));
}

std::optional<cpu::Result> MegaDrive::write(cpu::Address at, cpu::Address address, unsigned width, u32 value) {
    address &= bus::lines;
    if (bus::video_control.contains(address)) {
        if (width == 4) {
            command_video(value >> 16U);
        }
        command_video(value & 0xFFFFU);
    } else if (bus::video.contains(address)) {
        latches_.half_command = 0;
    } else if (address >= ram::start) {
        memory_.encode(value, ram_.subspan(address % ram::size, width));
        watched_writes |= ((1U << width) - 1) << (address - watched_);
    } else if ((address | 1U) == bus::first_pad || (address | 1U) == bus::second_pad) {
        latches_.pad_select = wrap<u8>(value & 0x40U);
    } else if (bus::unanswered.contains(address)) {
        return bus_fault(at, "write to", address);
    }
    return std::nullopt;
}

void MegaDrive::command_video(u32 word) {
    if (latches_.half_command != 0 || word >> 14U != 2) {
        latches_.half_command ^= 1U;
    } else if ((word & 0x1F00U) == 0) {
        latches_.video_mode = wrap<u8>(word);
    }
}

void MegaDrive::save(std::string& snapshot) const {
    put_plain(snapshot, cpu_.registers(), cpu_.pc(), latches_);
    snapshot.append(ram_.begin(), ram_.end());
}

void MegaDrive::restore(std::string_view& snapshot) {
    take_plain(snapshot, cpu_.registers(), cpu_.pc(), latches_);
    take_bytes(snapshot, std::as_writable_bytes(ram_));
}

}  // namespace lockstep::games::sonic1
