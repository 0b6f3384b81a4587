#include "sides/watcher.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bound_machine.hpp"
#include "call_path.hpp"
#include "input_checking_caller.hpp"
#include "watch/constants.hpp"
#include "watch/memory_use.hpp"
#include "watch/register_use.hpp"

namespace lockstep {
namespace {

constexpr std::uint64_t longest_watched_path = 100'000;

/// All that a call leaves behind, but for its stack.
struct Effect {
    std::tuple<cpu::Stop, std::size_t, std::string> ending;
    cpu::Registers before{};
    cpu::Registers after{};
    std::map<cpu::Address, std::uint8_t> written;
};

bool completed(cpu::Stop stop) {
    return !is_fault(stop) && stop != cpu::Stop::budget;
}

}  // namespace

class CallWatcher final : public Watcher {
public:
    explicit CallWatcher(std::unique_ptr<Caller> caller)
        : owned_(std::move(caller)),
          caller_(dynamic_cast<MachineCaller&>(*owned_)),
          checker_(dynamic_cast<InputCheckingCaller*>(&caller_)),
          machine_(*caller_.machine_),
          routine_(caller_.described_),
          call_(caller_.call_),
          memory_(routine_, caller_.cover_),
          registers_(routine_, caller_.preserved_bits_) {
        call_.budget = std::min(call_.budget, longest_watched_path);
    }

    const Binding& binding() const override { return routine_.binding; }
    void prepare(const World& world, std::uint64_t noise_seed) override { caller_.prepare(world, noise_seed); }
    std::uint64_t steps() const override { return steps_; }

    bool watch(std::span<const Value> state) override {
        const std::size_t known = ran_.size() + outcomes_.size();
        caller_.set_up(state);
        cpu::Path path = machine_.trace(call_);
        narrow_partial_loads(path, caller_.before_, machine_);
        note_ending(path.result);
        memory_.add(caller_.before_, path, machine_);
        machine_.undo_writes();
        constants_.add(caller_.before_, path, machine_, caller_.cover_);
        for (const cpu::Step& step : path.steps) {
            if (!ran_.contains(step.address)) {
                ran_.emplace(step.address, cpu::disassemble(machine_, step.address));
                in_order_met_.push_back(step.address);
            }
        }
        outcomes_.insert(machine_.coverage().begin(), machine_.coverage().end());
        if (checker_ != nullptr && !missed_) {
            missed_ = checker_->missed_input(state);
        }
        steps_ += path.steps.size();
        return ran_.size() + outcomes_.size() > known;
    }

    void require_covered_inputs() override {
        if (missed_) {
            checker_->refuse(*missed_, memory_.uncovered_reads());
        }
    }

    void try_registers(std::span<const Value> state, Random& random) override {
        const Effect usual = effect_of(state, 0, 0);
        for (RegisterUse::Lane& lane : registers_.lanes()) {
            const std::uint32_t free = lane.mask & routine_.architecture.registers[lane.index].free_bits;
            if (lane.read || free == 0) {
                continue;
            }
            const std::uint32_t some = static_cast<std::uint32_t>(random.next()) & free;
            lane.read = differ(usual, effect_of(state, lane.index, some != 0 ? some : free), lane);
        }
    }

    cpu::Survey survey() const override {
        const auto fresh = open_machine(binding());
        cpu::Survey found = cpu::survey(*fresh, entries(), call_.exits);
        constants_.add_to(found, cpu::reachable_code(*fresh, entries(), call_.exits), routine_.fields);
        return found;
    }

    Observation observation() const override {
        return {listing(), memory_.places(), registers_.places(), endings_, causes_};
    }

private:
    void note_ending(const cpu::Result& result) {
        if (completed(result.stop)) {
            cpu::Registers after = machine_.registers();
            if (const std::size_t sp = routine_.architecture.stack_pointer; result.stop == cpu::Stop::exit) {
                after[sp] = caller_.before_[sp];
            }
            registers_.add_changes(caller_.before_, after);
        }
        Outcome outcome{exits::budget, fmt::format("still running after {} instructions", call_.budget)};
        if (result.stop == cpu::Stop::refused) {
            outcome = {"refused",
                       fmt::format("{} at {}", result.cause, address_text(result.at, routine_.architecture))};
        } else if (result.stop != cpu::Stop::budget) {
            outcome = caller_.exit_of(result);
        }
        ++endings_[std::string(outcome.exit)];
        if (!outcome.cause.empty()) {
            causes_.emplace(outcome.exit, outcome.cause);
        }
    }

    Effect effect_of(std::span<const Value> state, std::size_t changed, std::uint32_t flipped) {
        caller_.set_up(state);
        machine_.registers()[changed] ^= flipped;
        Effect effect{.before = machine_.registers()};
        const cpu::Result result = machine_.call(call_);
        effect.ending = {result.stop, result.exit, result.cause};
        effect.after = completed(result.stop) ? machine_.registers() : effect.before;
        for (const cpu::WrittenByte& byte : machine_.written()) {
            if (!routine_.stack.contains(byte.address & routine_.architecture.address_mask)) {
                effect.written[byte.address] = machine_.memory().read<std::uint8_t>(byte.address);
            }
        }
        machine_.undo_writes();
        return effect;
    }

    /// Other than by the lane's passing through both calls untouched.
    bool differ(const Effect& a, const Effect& b, const RegisterUse::Lane& lane) const {
        cpu::Registers compared = registers_.visible_bits();
        const std::size_t own = lane.index;
        if ((((a.before[own] ^ a.after[own]) | (b.before[own] ^ b.after[own])) & lane.mask) == 0 ||
            (lane.mask & ~compared[own]) != 0) {
            compared[own] &= ~lane.mask;
        }
        for (std::size_t i = 0; i < compared.size(); ++i) {
            if (((a.after[i] ^ b.after[i]) & compared[i]) != 0) {
                return true;
            }
        }
        return a.ending != b.ending || a.written != b.written;
    }

    /// Anything that ran may have been reached by a computed jump. The last of these is surveyed first.
    std::vector<cpu::Address> entries() const {
        std::vector<cpu::Address> all(in_order_met_.rbegin(), in_order_met_.rend());
        all.push_back(routine_.bound.entry);
        return all;
    }

    std::vector<ListedInstruction> listing() const {
        const auto fresh = open_machine(binding());
        std::map<cpu::Address, cpu::Instruction> code = ran_;
        for (const cpu::Listed& listed : cpu::reachable_code(*fresh, entries(), call_.exits)) {
            if (!code.contains(listed.address)) {
                code.emplace(listed.address, cpu::disassemble(*fresh, listed.address));
            }
        }
        std::vector<ListedInstruction> listed;
        cpu::Address next = 0;
        for (const auto& [address, instruction] : code) {
            const auto label = binding().labels.find(address);
            listed.push_back({address_text(address, routine_.architecture),
                              label == binding().labels.end() ? "" : label->second, instruction.text,
                              ran_.contains(address), !listed.empty() && address != next});
            next = address + instruction.size;
        }
        return listed;
    }

    std::unique_ptr<Caller> owned_;
    MachineCaller& caller_;
    InputCheckingCaller* checker_;  ///< The same, for a binding file.
    cpu::Machine& machine_;
    const WatchedRoutine& routine_;
    cpu::Call call_;
    MemoryUse memory_;
    RegisterUse registers_;
    ConstantFinder constants_;
    std::map<cpu::Address, cpu::Instruction> ran_;
    std::vector<cpu::Address> in_order_met_;
    std::set<cpu::BranchOutcome> outcomes_;
    std::map<std::string, std::uint64_t> endings_;
    std::map<std::string, std::string> causes_;
    std::optional<InputCheckingCaller::MissedInput> missed_;  ///< The first.
    std::uint64_t steps_ = 0;
};

std::unique_ptr<Watcher> watcher(const Side& side, const Routine& routine) {
    if (side.cpu_name().empty()) {
        throw Error(side.name() + " is not machine code; use --on stub or --on rom:FILE");
    }
    return std::make_unique<CallWatcher>(side.caller(routine));
}

}  // namespace lockstep
