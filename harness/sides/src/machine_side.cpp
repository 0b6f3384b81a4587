#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "bound_machine.hpp"
#include "call_path.hpp"
#include "input_checking_caller.hpp"

namespace lockstep {
namespace {

/// Stands in for a machine, so that each call that a binding makes of it is traced.
class TracingMachine final : public cpu::Machine {
public:
    TracingMachine(cpu::Machine& machine, std::function<void(const cpu::Path&)> after_call)
        : machine_(machine), after_call_(std::move(after_call)) {}

    cpu::Result call(const cpu::Call& call) override {
        const cpu::Path path = trace_briefly(machine_, call);
        after_call_(path);
        return path.result;
    }

    const cpu::Architecture& architecture() const override { return machine_.architecture(); }
    cpu::Memory& memory() override { return machine_.memory(); }
    const cpu::Memory& memory() const override { return machine_.memory(); }
    void load(cpu::Address address, std::span<const std::uint8_t> bytes) override { machine_.load(address, bytes); }
    cpu::Registers& registers() override { return machine_.registers(); }
    cpu::Path trace(const cpu::Call& call) override { return machine_.trace(call); }
    cpu::Stepped step(cpu::Address address) override { return machine_.step(address); }
    std::span<const cpu::WrittenByte> written() const override { return machine_.written(); }
    void undo_writes() override { machine_.undo_writes(); }
    std::span<const cpu::BranchOutcome> coverage() const override { return machine_.coverage(); }
    void forget_coverage() override { machine_.forget_coverage(); }
    void remove_hooks() override { machine_.remove_hooks(); }
    void connect_ports(std::function<std::uint8_t(std::uint16_t)> read) override {
        machine_.connect_ports(std::move(read));
    }
    void watch_ports(std::function<void(std::uint16_t, std::uint8_t)> write) override {
        machine_.watch_ports(std::move(write));
    }

private:
    cpu::Machine& machine_;
    std::function<void(const cpu::Path&)> after_call_;
};

class MachinePlayer final : public Player {
public:
    MachinePlayer(const Binding& binding, const Fields& fields, std::uint64_t budget)
        : binding_(binding),
          fields_(fields),
          machine_(open_machine(binding)),
          console_{*machine_, {}, budget},
          layout_(console_, fields, binding.frame->fields, binding.fields, 0) {}

    void enter(const World& world) override {
        console_.world = world;
        power_on(binding_, console_, std::nullopt);
        kept_when_laid_.reset();
        laid_.clear();
        for (const cpu::Region& region : binding_.regions) {
            if (region.writable) {
                const auto bytes = machine_->memory().bytes(region.at, region.size);
                laid_.push_back({region.at, {bytes.begin(), bytes.end()}});
            }
        }
    }

    void start(std::span<const Value> state) override {
        for (const Contents& region : laid_) {
            std::copy(region.bytes.begin(), region.bytes.end(),
                      machine_->memory().bytes(region.at, region.bytes.size()).data());
        }
        if (kept_when_laid_.has_value()) {
            console_.kept = std::exchange(kept_when_laid_, {});
        }
        machine_->registers() = initial_registers(machine_->architecture());
        start_.assign(state.begin(), state.end());
        layout_.store(state);
        if (binding_.frame->begin) {
            binding_.frame->begin(console_);
        }
    }

    void set_scene(const Scene& scene) override {
        if (!binding_.frame->set_scene) {
            Player::set_scene(scene);
        }
        if (!kept_when_laid_.has_value()) {
            kept_when_laid_ = console_.kept;
        }
        binding_.frame->set_scene(console_, scene);
    }

    Outcome step(const Input& input, std::vector<std::string>* /*why*/) override {
        return binding_.frame->play(console_, input);
    }

    void read(std::span<Value> state) override {
        std::ranges::copy(start_, state.begin());
        layout_.load(state);
    }

    std::vector<PathStep> path(std::span<const Value> from, std::span<const Input> inputs) override {
        start(from);
        for (const Input& input : inputs.first(inputs.size() - 1)) {
            step(input, nullptr);
        }
        std::vector<PathStep> steps;
        std::map<std::size_t, std::size_t> last_writer;
        TracingMachine tracing(*machine_, [&](const cpu::Path& trace) {
            if (!is_fault(trace.result.stop)) {
                for (const auto& [slot, step] : last_writers(trace, *machine_, layout_, start_)) {
                    last_writer[slot] = steps.size() + step;
                }
            }
            std::ranges::move(list_steps(trace, *machine_, binding_), std::back_inserter(steps));
        });
        Console traced{tracing, console_.world, console_.budget, console_.kept};
        binding_.frame->play(traced, inputs.back());
        for (const auto& [slot, step] : last_writer) {
            steps[step].last_wrote.push_back(fields_.slot_name(slot));
        }
        return steps;
    }

    std::span<const cpu::BranchOutcome> coverage() const override { return machine_->coverage(); }

private:
    const Binding& binding_;
    const Fields& fields_;
    std::unique_ptr<cpu::Machine> machine_;
    Console console_;
    FieldLayout layout_;
    std::vector<Contents> laid_;  ///< Writable memory with the world in it, before any start.
    std::any kept_when_laid_;     ///< Set once another scene has changed what the binding keeps.
    Values start_;
};

class MachineSide final : public Side {
public:
    MachineSide(const Game& game, MachineCode code) : game_(game), code_(std::move(code)), binding_(*code_.binding) {}

    std::string name() const override { return code_.name; }
    std::vector<std::string> notes() const override { return code_.notes; }
    std::string real_code() const override { return code_.real_code; }
    bool is_recompiled() const override { return binding_.recompiled; }
    std::string_view cpu_name() const override { return cpu::architecture(binding_.cpu).name; }
    World playable(World world) const override { return binding_.playable ? binding_.playable(world) : world; }

    bool has(const Routine& routine) const override {
        return routine.is_frame() ? binding_.frame.has_value() : binding_.routines.contains(routine.name);
    }

    std::unique_ptr<Caller> caller(const Routine& routine) const override {
        // A built-in game's bindings are known to be whole.
        if (game_.binding_file.empty()) {
            return std::make_unique<MachineCaller>(game_, binding_, routine, code_.budget);
        }
        return std::make_unique<InputCheckingCaller>(game_, binding_, routine, code_.budget);
    }

    std::unique_ptr<Player> player() const override {
        return std::make_unique<MachinePlayer>(binding_, game_.fields, code_.budget);
    }

    std::optional<cpu::Survey> survey(const Routine& routine) const override {
        const auto machine = open_machine(binding_);
        if (routine.is_frame()) {
            return cpu::survey(*machine, binding_.frame->entries, binding_.frame->left_out);
        }
        const RoutineBinding& bound = binding_.routines.at(routine.name);
        std::vector<cpu::Address> exits(bound.exits.size());
        std::ranges::transform(bound.exits, exits.begin(), &NamedAddress::address);
        return cpu::survey(*machine, {&bound.entry, 1}, exits);
    }

    std::string describe(cpu::Address address) const override {
        std::string text = address_text(address, cpu::architecture(binding_.cpu));
        if (auto label = binding_.labels.upper_bound(address); label != binding_.labels.begin()) {
            --label;
            text += fmt::format(" ({}+{})", label->second, address - label->first);
        }
        return text;
    }

private:
    const Game& game_;
    MachineCode code_;
    const Binding& binding_;
};

}  // namespace

std::unique_ptr<Side> machine_side(const Game& game, MachineCode code) {
    return std::make_unique<MachineSide>(game, std::move(code));
}

}  // namespace lockstep
