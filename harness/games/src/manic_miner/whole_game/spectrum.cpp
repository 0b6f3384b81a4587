#include "manic_miner/whole_game/spectrum.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep::games::manic_miner {
namespace {

constexpr u32 spectrum_rom_size = 16384;

}  // namespace

Spectrum::Spectrum(ConstRam memory, std::span<const cpu::Address> landmarks,
                   std::function<void(cpu::Address)> on_arrival)
    : cpu_(cpu::open_free_z80(spectrum_rom_size)),
      on_arrival_(std::move(on_arrival)),
      rom_given_(std::ranges::any_of(memory.first(spectrum_rom_size), [](u8 byte) { return byte != 0; })) {
    cpu_->machine().load(0, memory);
    for (cpu::Address address = 0; address < spectrum_rom_size; ++address) {
        cpu_->stop_at(address);
    }
    for (const cpu::Address address : landmarks) {
        cpu_->stop_at(address);
    }
    cpu_->machine().watch_ports([this](u16 port, u8 /*value*/) {
        if (is_paged_ && !paging_port_ && !bit_is_set(port, 15) && !bit_is_set(port, 1)) {
            paging_port_ = port;
        }
    });
}

void Spectrum::load(const SpectrumFile& snapshot) {
    if (snapshot.paging == Paging::other) {
        throw Error(
            "its snapshot is of a machine whose memory lockstep does not follow; expected a 48K Spectrum, or a "
            "128K one with the usual pages in place");
    }
    if (snapshot.registers.empty()) {
        throw Error("its snapshot has no registers");
    }
    cpu_->machine().load(spectrum_rom_size, std::span(snapshot.memory).subspan(spectrum_rom_size));
    Processor loaded{.pc = snapshot.pc, .is_paged = snapshot.paging == Paging::as_128k ? u16{1} : u16{0}};
    for (const auto& [name, value] : snapshot.registers) {
        part_named(name).set(loaded.registers, wrap<u32>(value));
    }
    set_processor(loaded);
}

void Spectrum::interrupt() {
    if (register_named("iff1") == 0) {
        return;
    }
    // In mode 2, the handler's address is read from the page that I names.
    if (!has_rom() && (register_named("im") != 2 || register_named("i") < spectrum_rom_size / 256)) {
        refuse_rom(fmt::format("interrupts are enabled at {}, and their handler is in", position_.pc));
    }
    cpu_->interrupt(position_);
}

void Spectrum::run(u32 fetches, std::function<u8(u16 port)> read_port) {
    cpu_->machine().connect_ports(std::move(read_port));
    while (fetches != 0) {
        if (position_.pc < spectrum_rom_size && !has_rom()) {
            refuse_rom(fmt::format("it runs the code at {}, in", position_.pc));
        }
        const cpu::FreeZ80::Ran ran = cpu_->run_for(position_, fetches);
        fetches -= std::min(fetches, ran.fetches);
        if (ran.result.stop == cpu::Stop::refused) {
            throw Error(fmt::format("the Z80 cannot be emulated exactly at {}: {}", ran.result.at, ran.result.cause));
        }
        if (paging_port_) {
            throw Error(fmt::format("it writes to port {}, which changes the pages of a 128K Spectrum", *paging_port_));
        }
        if (ran.result.stop == cpu::Stop::exit) {
            on_arrival_(position_.pc);
        }
    }
}

Spectrum::Processor Spectrum::processor() const {
    return {cpu_->machine().registers(), position_.pc, position_.halted ? u16{1} : u16{0}, is_paged_ ? u16{1} : u16{0}};
}

void Spectrum::set_processor(const Processor& processor) {
    cpu_->machine().registers() = processor.registers;
    position_ = {wrap<u16>(processor.pc), processor.halted != 0};
    is_paged_ = processor.is_paged != 0;
    paging_port_.reset();
}

u32 Spectrum::register_named(std::string_view name) const {
    return part_named(name).get(cpu_->machine().registers());
}

cpu::RegisterPart Spectrum::part_named(std::string_view name) const {
    const auto part = cpu_->machine().architecture().find_register(name);
    if (!part) {
        throw std::logic_error(fmt::format("the Z80 has no register {}", name));
    }
    return *part;
}

void Spectrum::refuse_rom(const std::string& need) const {
    throw Error(fmt::format("{} the Spectrum's ROM, which lockstep does not have. Record from the game's title on{}",
                            need, is_paged_ ? "" : ", or give the game as all 64K of memory, with the ROM"));
}

}  // namespace lockstep::games::manic_miner
