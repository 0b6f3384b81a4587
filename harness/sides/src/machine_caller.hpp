// Calls one routine on an emulated CPU, and watches all that it changes.
#pragma once

#include <memory>
#include <unordered_set>

#include "field_layout.hpp"
#include "model/game.hpp"
#include "watch/memory_cover.hpp"

namespace lockstep {

class MachineCaller final : public Caller {
public:
    MachineCaller(const Game& game, const Binding& binding, const Routine& routine, std::uint64_t budget);

    void prepare(const World& world, std::uint64_t noise_seed) override;
    /// Throws Error if the routine is a binding file's, and takes a value from memory that the file does not cover.
    Outcome call(std::span<Value> state) override {
        return inputs_ != nullptr ? call_with_inputs_checked(state) : run(state);
    }
    std::span<const cpu::BranchOutcome> coverage() const override { return machine_->coverage(); }

    // These two are in machine_diagnosis.cpp.
    std::vector<PathStep> path(std::span<const Value> state) override;
    std::string unbound_input(std::span<const Value> state, std::uint64_t other_seed) override;

private:
    friend class CallWatcher;

    struct WatchedByte {
        cpu::Address address;
        std::uint8_t foreign_bits;  ///< Those that belong to no field.
        std::uint8_t after;
    };

    /// Bits that the code read, and that nothing sets.
    struct LooseByte {
        cpu::Address address;
        std::uint8_t bits;
        std::uint8_t flipped = 0;  ///< In a trial.
    };

    /// Writable memory that a call read, and that nothing covers.
    struct MissedInput {
        Values start;
        std::vector<cpu::Address> addresses;
        std::string reader;   ///< Of the first, in words.
        std::string pointer;  ///< The register whose noise led there, if any.
    };

    void allow_changes();
    void set_up(std::span<const Value> state);
    Outcome run(std::span<Value> state);
    Outcome exit_of(const cpu::Result& result) const;
    void check_registers(const cpu::Result& result, Outcome& outcome) const;
    void watch_written_bytes();
    void check_watched_bytes(std::span<const Value> state, Outcome& outcome);

    void mark_last_register_writers(const cpu::Path& trace, std::vector<PathStep>& steps) const;

    // These are in machine_inputs.cpp.
    Outcome call_with_inputs_checked(std::span<Value> state);
    /// Of the last call, which began at `start` and has been undone.
    std::optional<MissedInput> missed_input(std::span<const Value> start);
    /// Returns the instruction that first reads each of the bytes, and notes those that are incidental.
    std::map<cpu::Address, cpu::Address> find_readers(std::span<const Value> start,
                                                      std::span<const cpu::Address> unknown);
    /// The register without whose noise the call does not read the address; empty if there is none.
    std::string register_leading_to(cpu::Address address, std::span<const Value> start);
    void require_indifference_to_loose_bits(std::span<const Value> after, const Outcome& outcome);
    bool matters(std::span<const LooseByte> bytes, std::span<const Value> after, const Outcome& outcome);
    /// A call reads one entry of a table. If `tables` has the whole, from other calls, the message names that.
    [[noreturn]] void refuse(const MissedInput& missed, std::span<const Extent> tables);
    [[noreturn]] void refuse(std::span<const Value> start, std::string_view cause, std::string_view remedy) const;

    const Game& game_;
    const Binding& binding_;
    const Routine& routine_;
    const RoutineBinding& bound_;
    std::unique_ptr<cpu::Machine> machine_;
    const cpu::Architecture& architecture_;
    Console console_;
    cpu::Address stack_pointer_;
    FieldLayout layout_;
    WatchedRoutine described_;
    MemoryCover cover_;
    std::vector<cpu::Address> exits_;
    cpu::Call call_;

    cpu::Registers preserved_bits_{};
    std::vector<Extent> scratch_;  ///< Under the address mask.

    std::uint64_t noise_seed_ = 0;
    cpu::Registers background_{};
    cpu::Registers before_{};
    std::vector<WatchedByte> watched_;

    const std::vector<cpu::Address>* inputs_;  ///< Null for a built-in game, whose bindings are known to be whole.
    /// Bytes that code reads in passing: padding on its own stack, and the rest of an unaligned load's word.
    std::unordered_set<cpu::Address> incidental_;
    std::vector<LooseByte> loose_;
    std::optional<std::uint16_t> port_read_;
    Values start_;
};

}  // namespace lockstep
