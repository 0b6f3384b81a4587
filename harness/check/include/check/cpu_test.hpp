// Holds the emulated CPUs to single-instruction vectors.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace lockstep {

struct CpuTestResult {
    struct Miss {
        std::string name;
        bool refused;
        std::string detail;  ///< The reason for the refusal, or each thing that differs.
    };

    std::uint64_t cases = 0;
    std::uint64_t exact = 0;
    std::uint64_t refused = 0;
    std::uint64_t wrong = 0;
    std::vector<Miss> misses;  ///< The first twenty wrong cases, and the first twenty refused.
};

/// Throws Error for a file that cannot be read.
CpuTestResult run_cpu_vectors(const std::filesystem::path& path);

}  // namespace lockstep
