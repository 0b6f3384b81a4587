#include "cpu/disassembly.hpp"

#include <array>
#include <mutex>
#include <optional>
#include <stdexcept>

#include <capstone/capstone.h>
#include <fmt/format.h>

#include "m68000/decode.hpp"
#include "vr4300/decode.hpp"
#include "z80/decode.hpp"

namespace lockstep::cpu {
namespace {

std::optional<std::string> capstone_text(cs_arch architecture, int mode, const Memory& memory, Address address) {
    std::array<std::uint8_t, 12> code{};
    for (Address i = 0; i < code.size(); ++i) {
        code.at(i) = static_cast<std::uint8_t>(peek(memory, address + i, 1));
    }
    // Capstone 4 builds its tables on first use, without a lock.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    csh handle = 0;
    if (const cs_err error = cs_open(architecture, static_cast<cs_mode>(mode | CS_MODE_BIG_ENDIAN), &handle);
        error != CS_ERR_OK) {
        throw std::runtime_error(fmt::format("Capstone could not start: {}", cs_strerror(error)));
    }
    std::optional<std::string> text;
    cs_insn* decoded = nullptr;
    if (cs_disasm(handle, code.data(), code.size(), address, 1, &decoded) == 1) {
        text = fmt::format("{}{}{}", decoded->mnemonic, decoded->op_str[0] == 0 ? "" : " ", decoded->op_str);
        cs_free(decoded, 1);
    }
    cs_close(&handle);
    return text;
}

// Sizes and validity come from our decoders: Capstone has some lengths wrong, and accepts later CPUs' instructions.
Instruction disassemble_m68000(const Memory& memory, Address address) {
    const m68000::Decoded decoded = m68000::decode(memory, address);
    const auto text =
        decoded.flow.valid ? capstone_text(CS_ARCH_M68K, CS_MODE_M68K_000, memory, address) : std::nullopt;
    return {address, decoded.flow.size, text.value_or(fmt::format("dc.w ${:04x}", decoded.opcode))};
}

Instruction disassemble_vr4300(const Memory& memory, Address address) {
    const std::uint32_t word = peek(memory, address, 4);
    const bool valid = vr4300::decode({word}, address).flow.valid;
    const auto text = valid ? capstone_text(CS_ARCH_MIPS, CS_MODE_MIPS64, memory, address) : std::nullopt;
    return {address, 4, text.value_or(fmt::format(".word 0x{:08x}", word))};
}

}  // namespace

Instruction disassemble(const Machine& machine, Address address) {
    switch (machine.architecture().kind) {
        case Kind::m68000: return disassemble_m68000(machine.memory(), address);
        case Kind::vr4300: return disassemble_vr4300(machine.memory(), address);
        default: {
            z80::Decoded decoded = z80::decode(machine.memory(), address);
            return {address, decoded.flow.size, std::move(decoded.text)};
        }
    }
}

}  // namespace lockstep::cpu
