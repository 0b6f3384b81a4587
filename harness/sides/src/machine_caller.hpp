// Calls one routine on an emulated CPU, and watches all that it changes.
#pragma once

#include <memory>

#include "field_layout.hpp"
#include "model/game.hpp"
#include "watch/memory_cover.hpp"

namespace lockstep {

class MachineCaller : public Caller {
public:
    MachineCaller(const Game& game, const Binding& binding, const Routine& routine, std::uint64_t budget);

    void prepare(const World& world, std::uint64_t noise_seed) override;
    Outcome call(std::span<Value> state) override { return run(state); }
    std::span<const cpu::BranchOutcome> coverage() const override { return machine_->coverage(); }

    // These are slow, and are asked of a call only once it has gone wrong.
    std::vector<PathStep> path(std::span<const Value> state) override;
    std::string unbound_input(std::span<const Value> state, std::uint64_t other_seed) override;

protected:
    friend class CallWatcher;

    struct WatchedByte {
        cpu::Address address;
        std::uint8_t foreign_bits;  ///< Those that belong to no field.
        std::uint8_t after;
    };

    void allow_changes();
    void set_up(std::span<const Value> state);
    Outcome run(std::span<Value> state);
    Outcome exit_of(const cpu::Result& result) const;
    void check_registers(const cpu::Result& result, Outcome& outcome) const;
    void check_watched_bytes(std::span<const Value> state, Outcome& outcome);
    void mark_last_register_writers(const cpu::Path& trace, std::vector<PathStep>& steps) const;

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
    std::uint64_t noise_seed_ = 0;
    cpu::Registers background_{};
    cpu::Registers before_{};
    std::vector<WatchedByte> watched_;
};

}  // namespace lockstep
