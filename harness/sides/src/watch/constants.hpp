// Values that watched code may compare with, beyond those that a survey finds in its instructions.
#pragma once

#include "cpu/listing.hpp"
#include "watch/memory_cover.hpp"

namespace lockstep {

class ConstantFinder {
public:
    /// The call's writes must have been undone.
    void add(const cpu::Registers& before, const cpu::Path& path, const cpu::Machine& machine, MemoryCover& cover);

    void add_to(cpu::Survey& survey, std::span<const cpu::Listed> code, const Fields& fields) const;

private:
    /// What one instruction put in one register.
    struct Made {
        std::uint32_t value;
        std::uint64_t times = 0;
        bool varies = false;
    };

    std::vector<cpu::Listed> in_order(std::span<const cpu::Listed> code) const;

    std::map<cpu::Address, std::set<std::pair<std::uint32_t, unsigned>>> loaded_;  ///< Values, with their bits.
    std::map<std::pair<cpu::Address, std::size_t>, Made> made_;
    std::set<float> doubles_;
};

}  // namespace lockstep
