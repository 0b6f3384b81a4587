// Calls a binding file's routine, and refuses a call that takes an input which the binding does not name.
#pragma once

#include <algorithm>
#include <unordered_set>

#include <fmt/ranges.h>

#include "bound_machine.hpp"
#include "call_path.hpp"
#include "cpu/inputs.hpp"
#include "formats/state_json.hpp"
#include "machine_caller.hpp"

namespace lockstep {

class InputCheckingCaller final : public MachineCaller {
public:
    /// Writable memory that a call read, and that nothing covers.
    struct MissedInput {
        Values start;
        std::vector<cpu::Address> addresses;
        std::string reader;   ///< Of the first, in words.
        std::string pointer;  ///< The register whose noise led there, if any.
    };

    InputCheckingCaller(const Game& game, const Binding& binding, const Routine& routine, std::uint64_t budget)
        : MachineCaller(game, binding, routine, budget), game_(game), inputs_(cpu::list_inputs(*machine_)) {
        if (binding.cpu == cpu::Kind::z80) {
            machine_->connect_ports([this](std::uint16_t port) {
                port_read_ = port;
                return binding_.port_input.value_or(0xFF);
            });
        }
    }

    Outcome call(std::span<Value> state) override {
        start_.assign(state.begin(), state.end());
        port_read_.reset();
        Outcome outcome = run(state);
        if (port_read_ && !binding_.port_input) {
            refuse(
                start_, fmt::format("the code reads port 0x{:04X}", *port_read_),
                fmt::format("begin the routine after that; or, to fix what every port gives, put this line at the top "
                            "of {}:\n    in = 0xFF",
                            game_.binding_file.filename().string()));
        }
        if (const std::optional<MissedInput> missed = missed_input(start_)) {
            refuse(*missed, {});
        }
        require_indifference_to_loose_bits(state, outcome);
        return outcome;
    }

    /// Of the last call, which began at `start` and has been undone.
    std::optional<MissedInput> missed_input(std::span<const Value> start) {
        const auto is_unknown = [&](cpu::Address address) {
            return !cover_.of(address, false).covered && !incidental_.contains(address);
        };
        if (std::ranges::none_of(inputs_, is_unknown)) {
            return std::nullopt;
        }
        std::vector<cpu::Address> unknown;
        std::ranges::copy_if(inputs_, std::back_inserter(unknown), is_unknown);
        const std::map<cpu::Address, cpu::Address> readers = find_readers(start, unknown);
        std::erase_if(unknown, [&](cpu::Address address) { return incidental_.contains(address); });
        if (unknown.empty()) {
            Values state(start.begin(), start.end());
            run(state);  // The trace may have been cut short, and the list of inputs with it.
            return std::nullopt;
        }
        const cpu::Address first = unknown.front();
        return MissedInput{
            Values(start.begin(), start.end()), std::move(unknown),
            readers.contains(first) ? "the code at " + address_text(readers.at(first), architecture_) : "the code",
            register_leading_to(first, start)};
    }

    /// A call reads one entry of a table. If `tables` has the whole, from other calls, the message names that.
    [[noreturn]] void refuse(const MissedInput& missed, std::span<const Extent> tables) {
        if (!missed.pointer.empty()) {
            refuse(missed.start,
                   fmt::format("{} reads memory at {}, and what it reads depends on register {}", missed.reader,
                               address_text(missed.addresses.front(), architecture_), missed.pointer),
                   "add a field for the register, or give its value under `registers`");
        }
        const Cover& cover = cover_.of(missed.addresses.front(), false);
        std::vector<Extent> extents;
        for (const cpu::Address address : missed.addresses) {
            if (cover_.of(address, false) == cover) {
                extents.push_back({address, 1});
                std::ranges::copy_if(tables, std::back_inserter(extents),
                                     [&](const Extent& table) { return table.contains(address); });
            }
        }
        extents = joined(std::move(extents));
        extents.resize(std::min(extents.size(), most_extents_named));
        std::vector<std::string> places;
        std::vector<std::string> entries;
        for (const Extent& extent : extents) {
            places.push_back(extent_text(extent));
            entries.push_back(fmt::format("[{}, {}]", address_text(extent.at, architecture_), extent.size));
        }
        refuse(missed.start,
               fmt::format("{} reads writable memory at {}, and no field in `reads` covers it", missed.reader,
                           fmt::join(places, ", ")),
               cover.constant ? fmt::format("add a field; or, if it never changes, put this line at the top of {}:\n"
                                            "    constant = [{}]",
                                            game_.binding_file.filename().string(), fmt::join(entries, ", "))
                              : cover.by);
    }

private:
    static constexpr std::size_t most_extents_named = 8;
    static constexpr cpu::Address farthest_symbol = 0x10000;

    /// Bits that the code read, and that nothing sets.
    struct LooseByte {
        cpu::Address address;
        std::uint8_t bits;
        std::uint8_t flipped = 0;  ///< In a trial.
    };

    /// Sorted, with those that touch made one.
    static std::vector<Extent> joined(std::vector<Extent> extents) {
        std::ranges::sort(extents, {}, &Extent::at);
        std::vector<Extent> wholes;
        for (const Extent& extent : extents) {
            if (wholes.empty() || extent.at - wholes.back().at > wholes.back().size) {
                wholes.push_back({extent.at, 0});
            }
            wholes.back().size = std::max(wholes.back().size, extent.at - wholes.back().at + extent.size);
        }
        return wholes;
    }

    /// With the symbol before it, unless that is only the name of a bound routine.
    std::string extent_text(const Extent& extent) const {
        std::string name;
        cpu::Address nearest = farthest_symbol;
        for (const auto& [address, label] : binding_.labels) {
            if (const cpu::Address offset = (extent.at - address) & architecture_.address_mask; offset < nearest) {
                nearest = offset;
                name = binding_.routines.contains(label) ? "" : label;
            }
        }
        return address_text(extent.at, architecture_) +
               (extent.size > 1 ? ".." + address_text(extent.at + extent.size - 1, architecture_) : "") +
               (name.empty() ? "" : fmt::format(" ({}{})", name, nearest == 0 ? "" : fmt::format("+{}", nearest)));
    }

    /// Returns the instruction that first reads each of the bytes, and notes those that are incidental.
    std::map<cpu::Address, cpu::Address> find_readers(std::span<const Value> start,
                                                      std::span<const cpu::Address> unknown) {
        set_up(start);
        cpu::Path trace = trace_briefly(*machine_, call_);
        narrow_partial_loads(trace, before_, *machine_);
        machine_->undo_writes();

        std::set<cpu::Address> unread(unknown.begin(), unknown.end());
        std::map<cpu::Address, cpu::Address> readers;
        const cpu::Registers* registers = &before_;
        for (const cpu::Step& step : trace.steps) {
            for (const cpu::Access& read : step.reads) {
                for (cpu::Address address = read.address; address != read.address + read.size; ++address) {
                    if (unread.erase(address) == 0) {
                        continue;
                    }
                    readers.emplace(address, step.address);
                    if (cover_.of_read(address, *registers).covered) {
                        incidental_.insert(address);
                    }
                }
            }
            for (const cpu::Access& write : step.writes) {
                for (cpu::Address address = write.address; address != write.address + write.size; ++address) {
                    if (unread.erase(address) != 0) {
                        incidental_.insert(address);
                    }
                }
            }
            registers = &step.after;
        }
        // What is left was only beside an unaligned load, unless the trace was cut short.
        std::ranges::copy_if(unread, std::inserter(incidental_, incidental_.end()), [&](cpu::Address address) {
            return trace.result.stop != cpu::Stop::budget ||
                   described_.stack.contains(address & architecture_.address_mask);
        });
        return readers;
    }

    /// The register without whose noise the call does not read the address; empty if there is none.
    std::string register_leading_to(cpu::Address address, std::span<const Value> start) {
        cpu::Registers noise{};
        std::ranges::transform(architecture_.registers, noise.begin(), &cpu::Register::free_bits);
        for (const auto& [name, value] : bound_.registers) {
            named_register(architecture_, name).set(noise, 0);
        }
        for (std::size_t i = 0; i < architecture_.registers.size(); ++i) {
            background_[i] ^= noise[i];
            set_up(start);
            background_[i] ^= noise[i];
            machine_->call(call_);
            machine_->undo_writes();
            if (std::ranges::count(inputs_, address) == 0) {
                return std::string(architecture_.registers[i].name);
            }
        }
        return {};
    }

    /// Code reads these bits whether or not it uses them, so only its results can tell.
    void require_indifference_to_loose_bits(std::span<const Value> after, const Outcome& outcome) {
        loose_.clear();
        for (const cpu::Address address : inputs_) {
            if (const std::uint8_t bits = incidental_.contains(address) ? 0xFF : cover_.loose_bits(address)) {
                loose_.push_back({address, bits});
            }
        }
        if (loose_.empty()) {
            return;
        }
        std::uint64_t seed = noise_seed_;
        for (const Value value : start_) {
            seed = Random::derive(seed, static_cast<std::uint64_t>(value));
        }
        Random random(seed);
        // Their opposite shows a test of any one bit; noise and zeros show tests of several.
        for (const bool opposite : {true, false}) {
            const bool zeros = random.one_in(4);
            for (LooseByte& byte : loose_) {
                const auto held = machine_->memory().read<std::uint8_t>(byte.address);
                const std::uint64_t other = zeros ? held : random.next();
                byte.flipped = static_cast<std::uint8_t>(opposite ? byte.bits : byte.bits & other);
            }
            if (!matters(loose_, after, outcome)) {
                continue;
            }
            std::size_t count = 1;
            while (count < loose_.size() && !matters(std::span(loose_).first(count), after, outcome)) {
                ++count;
            }
            const LooseByte& byte = loose_[count - 1];
            refuse(start_,
                   fmt::format(
                       "the result depends on memory at {}, {}", address_text(byte.address, architecture_),
                       byte.bits == 0xFF ? "which the code reads before it writes" : "in bits that no field covers"),
                   "add a field, or `set`");
        }
    }

    bool matters(std::span<const LooseByte> bytes, std::span<const Value> after, const Outcome& outcome) {
        const auto flip = [&] {
            for (const LooseByte& byte : bytes) {
                machine_->memory().bytes(byte.address, 1)[0] ^= byte.flipped;
            }
        };
        Values state = start_;
        flip();
        const Outcome other = run(state);
        flip();
        return other.exit != outcome.exit || (other.completed() && !std::ranges::equal(state, after));
    }

    [[noreturn]] void refuse(std::span<const Value> start, std::string_view cause, std::string_view remedy) const {
        throw Error(fmt::format("{}/{}: the binding misses an input: {}. One such case is {:.200}. To mend it, {}",
                                game_.name, routine_.name, cause, StateWriter(routine_.fields)(start), remedy));
    }

    const Game& game_;
    const std::vector<cpu::Address>& inputs_;
    /// Bytes that code reads in passing: padding on its own stack, and the rest of an unaligned load's word.
    std::unordered_set<cpu::Address> incidental_;
    std::vector<LooseByte> loose_;
    std::optional<std::uint16_t> port_read_;
    Values start_;
};

}  // namespace lockstep
