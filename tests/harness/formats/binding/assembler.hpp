// Small programs for binding files, assembled as a user would.
#pragma once

#include <fmt/format.h>

#include "support/scratch_folder.hpp"

namespace lockstep::testing {

/// Makes NAME.bin from NAME.s, and for the 68000 and the VR4300 NAME.elf too. `linking` is more options for `ld`.
inline void assemble(const ScratchFolder& folder, std::string_view cpu, std::string_view name, std::uint32_t origin,
                     std::string_view linking = "") {
    const char* tools = "z80-unknown-coff";
    const char* flags = "";
    if (cpu == "m68000") {
        tools = "m68k-linux-gnu";
        flags = "-m68000 --register-prefix-optional";
    } else if (cpu == "vr4300") {
        tools = "mips-linux-gnu";
        flags = "-march=vr4300 -mabi=32 -EB -G0 -non_shared";
    }
    const std::string command = fmt::format(
        "cd '{0}' && {1}-as {2} -o {3}.o {3}.s && {1}-ld -Ttext={4:#x} {5} -e 0 -o {3}.elf {3}.o && "
        "{1}-objcopy -O binary -j .text {3}.elf {3}.bin",
        folder.path(), tools, flags, name, origin, linking);
    if (std::system(command.c_str()) != 0) {
        throw std::runtime_error("failed: " + command);
    }
}

}  // namespace lockstep::testing
