// Values that watched code may compare with, beyond those that a survey finds in its instructions.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "cpu/listing.hpp"
#include "watch/memory_cover.hpp"

namespace lockstep {

class ConstantFinder {
public:
    /// The call's writes must have been undone.
    void add(const cpu::Registers& before, const cpu::Path& path, const cpu::Machine& machine, MemoryCover& cover) {
        const std::span<const cpu::Register> registers = machine.architecture().registers;
        const cpu::Memory& bytes = machine.memory();
        const cpu::Registers* earlier = &before;
        for (const cpu::Step& step : path.steps) {
            for (const auto& [address, size] : step.reads) {
                if (!cover.of(address, false).constant || !bytes.contains(address, size)) {
                    continue;
                }
                if (size == sizeof(double) && doubles_.size() < longest_table) {
                    const auto number = std::bit_cast<double>(std::uint64_t{bytes.read<std::uint32_t>(address)} << 32U |
                                                              bytes.read<std::uint32_t>(address + 4));
                    doubles_.insert(std::fabs(number) <= std::numeric_limits<float>::max() ? static_cast<float>(number)
                                                                                           : 0);
                } else if (size <= 4 && loaded_[step.address].size() <= longest_table) {
                    loaded_[step.address].emplace(bytes.decode(bytes.bytes(address, size)), 8 * size);
                }
            }
            for (std::size_t i = 0; i < registers.size(); ++i) {
                if (step.after[i] != (*earlier)[i] && registers[i].free_bits == ~0U) {
                    Made& made = made_.try_emplace({step.address, i}, Made{step.after[i]}).first->second;
                    made.varies = made.varies || made.value != step.after[i];
                    ++made.times;
                }
            }
            earlier = &step.after;
        }
    }

    void add_to(cpu::Survey& survey, std::span<const cpu::Listed> code, const Fields& fields) const {
        const std::vector<cpu::Listed> constants = in_order(code);
        std::set<Value> wholes(survey.integers.begin(), survey.integers.end());
        for (const cpu::Listed& listed : constants) {
            wholes.insert({listed.constant, as_signed(listed.constant, listed.constant_bits)});
        }

        // Code without an FPU, or in a hurry, compares a float's bits as an integer.
        std::set<float> floats(survey.floats.begin(), survey.floats.end());
        floats.insert(doubles_.begin(), doubles_.end());
        for (const Value whole : wholes) {
            if (std::isnormal(to_float(whole))) {
                floats.insert(to_float(whole));
            }
        }
        survey.floats.assign(floats.begin(), floats.end());

        survey.integers.clear();
        for (int i = 0; i < weight_of_wholes; ++i) {
            survey.integers.insert(survey.integers.end(), wholes.begin(), wholes.end());
        }
        for (const unsigned bits : {8U, 16U}) {
            const auto is_wider = [&](const Field& field) {
                return field.read && field.type != Type::f32 && 8 * size_of(field.type) > bits;
            };
            if (std::ranges::any_of(fields, is_wider)) {
                std::ranges::copy(joined_halves(constants, bits), std::back_inserter(survey.integers));
            }
        }
    }

private:
    /// An instruction that loads more is looking up a function, whose values would crowd out the thresholds.
    static constexpr std::size_t longest_table = 32;
    /// How many constants apart the two halves of a comparison may be.
    static constexpr std::size_t reach = 2;
    /// A whole constant is drawn this many times as often as a guess at joining two.
    static constexpr int weight_of_wholes = 3;

    /// What one instruction put in one register.
    struct Made {
        std::uint32_t value;
        std::uint64_t times = 0;
        bool varies = false;
    };

    static Value as_signed(Value value, unsigned bits) { return value - ((value >> (bits - 1)) << bits); }

    /// Code compares a wide value a half at a time, and needs no constant to test a half for 0 or -1.
    static std::set<Value> joined_halves(std::span<const cpu::Listed> constants, unsigned bits) {
        std::vector<Value> halves;
        for (const cpu::Listed& listed : constants) {
            if (listed.constant_bits == bits) {
                halves.push_back(listed.constant);
            }
        }
        const Value ones = (Value{1} << bits) - 1;
        std::set<Value> joined;
        for (std::size_t i = 0; i < halves.size(); ++i) {
            joined.insert({halves[i] << bits, ones << bits | halves[i]});
            for (std::size_t other = i + 1; other <= i + reach && other < halves.size(); ++other) {
                joined.insert({halves[i] << bits | halves[other], halves[other] << bits | halves[i]});
            }
        }
        return joined;
    }

    std::vector<cpu::Listed> in_order(std::span<const cpu::Listed> code) const {
        std::vector<cpu::Listed> constants;
        std::ranges::copy_if(code, std::back_inserter(constants),
                             [](const cpu::Listed& l) { return l.constant_bits != 0; });
        for (const auto& [address, values] : loaded_) {
            for (const auto& [value, bits] : values) {
                if (values.size() <= longest_table) {
                    constants.push_back({address, value, bits});
                }
            }
        }
        for (const auto& [place, made] : made_) {
            if (!made.varies && made.times > 1) {
                constants.push_back({place.first, made.value, 32});
            }
        }
        std::ranges::stable_sort(constants, {}, &cpu::Listed::address);
        return constants;
    }

    std::map<cpu::Address, std::set<std::pair<std::uint32_t, unsigned>>> loaded_;  ///< Values, with their bits.
    std::map<std::pair<cpu::Address, std::size_t>, Made> made_;
    std::set<float> doubles_;
};

}  // namespace lockstep
