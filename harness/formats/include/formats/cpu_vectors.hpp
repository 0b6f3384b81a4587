// Single-instruction cases for the 68000 and the Z80: SingleStepTests' as JSON Lines, plain or gzipped.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cpu/architecture.hpp"

namespace lockstep {

struct CpuSnapshot {
    cpu::Registers registers{};
    cpu::Address pc = 0;  ///< Of the instruction, whatever the CPU has fetched ahead.
    std::map<cpu::Address, std::uint8_t> ram;
};

struct PortTransfer {
    std::uint16_t port;
    std::uint8_t value;
    bool written;

    bool operator==(const PortTransfer&) const = default;
};

struct CpuVector {
    cpu::Kind cpu;
    std::string name;
    CpuSnapshot before;
    CpuSnapshot after;
    int exception = 0;  ///< The 68000's vector number, or 0.
    int t_states = 0;   ///< Z80 only.
    std::vector<PortTransfer> ports;
};

/// Throws Error for a file that is damaged or has no case.
void read_cpu_vectors(const std::filesystem::path& path, const std::function<void(const CpuVector&)>& visit);

}  // namespace lockstep
