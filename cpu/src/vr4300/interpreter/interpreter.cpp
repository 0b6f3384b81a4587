#include "cpu/interpreter.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "vr4300/interpreter/blocks.hpp"

namespace lockstep::cpu {

using vr4300::threaded::Event;
using vr4300::threaded::Op;

struct Interpreter::Parts {
    /// Instructions between two returns to the loop, which bounds the stack if the compiler makes no jumps of calls.
    static constexpr std::uint64_t fuel_in_tank = 2048;
    /// What rewriting code costs the budget, since every block is then made again.
    static constexpr std::uint64_t rewrite_cost = 20'000;

    Memory memory{architecture(Kind::vr4300), std::span(&ram, 1)};
    std::uint8_t* bytes = memory.bytes(ram.at, ram.size).data();
    vr4300::threaded::Core core;
    vr4300::threaded::Blocks blocks{memory, core};
    std::optional<Result> passed_trap;

    static Result trap(Address at, int vector, std::string cause) {
        return {.stop = Stop::trap, .at = at, .vector = vector, .cause = std::move(cause)};
    }

    static std::optional<Result> bad_jump(Address from, Address to) {
        if (to % 4 != 0) {
            return trap(from, vr4300::bad_load, "address error: misaligned jump");
        }
        if (to - ram.at >= ram.size) {
            return trap(from, -1, fmt::format("jump to 0x{:08X}, outside memory", to));
        }
        return std::nullopt;
    }

    Result bad_access(Address at, bool writes) const {
        if (memory.contains(core.address, 1)) {
            return trap(at, writes ? vr4300::bad_store : vr4300::bad_load,
                        fmt::format("address error: 0x{:08X} is misaligned", core.address));
        }
        return trap(at, -1, fmt::format("{} 0x{:08X}, outside memory", writes ? "write to" : "read of", core.address));
    }

    /// For an event that ends the run.
    Result ending(Address at) const {
        switch (core.event) {
            case Event::breakpoint: return {.stop = Stop::exit, .at = at};
            case Event::bad_read:
            case Event::bad_write: return bad_access(at, core.event == Event::bad_write);
            case Event::trap: {
                const auto vector = static_cast<int>(core.address);
                const char* otherwise = vector == vr4300::breakpoint ? "break" : "trap instruction";
                return trap(at, vector, vector == vr4300::system_call ? "syscall" : otherwise);
            }
            default:
                return {.stop = Stop::refused,
                        .at = at,
                        .cause = fmt::format("the instruction 0x{:08X}, which is not modelled here", core.address)};
        }
    }

    /// Runs on one tank of fuel.
    const Op* burn(const Op* op, std::uint64_t& budget) {
        const auto fuel = static_cast<std::int64_t>(std::min(budget, fuel_in_tank));
        op = op->run(core, op, bytes, fuel);
        budget -= std::min(budget, static_cast<std::uint64_t>(fuel - core.fuel));
        if (const Op* passed = std::exchange(core.passed_at, nullptr); passed != nullptr && !passed_trap) {
            passed_trap = trap(blocks.address_of(passed), core.passed_vector, std::string(core.passed_cause));
        }
        return op;
    }

    Result run(Address entry, bool resumes, std::uint64_t& budget) {
        if (auto failure = bad_jump(entry, entry)) {
            return *failure;
        }
        const Op* op = blocks.at(entry) + (resumes && blocks.stops_at(entry) ? 1 : 0);
        while (budget > 0) {
            op = burn(op, budget);
            if (op != nullptr) {
                continue;
            }
            const Address at = blocks.address_of(core.at);
            if (core.event == Event::writes_code) {
                budget -= std::min(budget, rewrite_cost);
                op = blocks.isolate(core.at);
            } else if (core.event != Event::jump && core.event != Event::link) {
                return ending(at);
            } else if (auto failure = bad_jump(at, core.address)) {
                return *failure;
            } else {
                op = core.event == Event::link ? blocks.link(core.at) : blocks.at(core.address);
            }
        }
        return {.stop = Stop::budget, .at = blocks.address_of(op)};
    }
};

Interpreter::Interpreter() : parts_(std::make_unique<Parts>()) {
    parts_->core.set_status(architecture(Kind::vr4300).registers[vr4300::fcsr].initial);
}

Interpreter::~Interpreter() = default;

Memory& Interpreter::memory() {
    return parts_->memory;
}

const Memory& Interpreter::memory() const {
    return parts_->memory;
}

void Interpreter::load(Address address, std::span<const std::uint8_t> bytes) {
    parts_->blocks.before_load(address, bytes);
    std::copy_n(bytes.data(), bytes.size(), memory().bytes(address, bytes.size()).data());
}

std::span<std::uint64_t, 32> Interpreter::general() {
    return std::span(parts_->core.r).first<32>();
}

Registers Interpreter::registers() const {
    const auto& core = parts_->core;
    Registers registers{};
    std::ranges::transform(std::span(core.r).first<vr4300::f0>(), registers.begin(), vr4300::threaded::low);
    std::ranges::copy(core.f, registers.begin() + vr4300::f0);
    registers[vr4300::fcsr] = core.whole_status();
    return registers;
}

void Interpreter::set_registers(const Registers& registers) {
    auto& core = parts_->core;
    std::ranges::transform(std::span(registers).first<vr4300::f0>(), core.r.begin(), vr4300::threaded::widen);
    core.r[0] = 0;
    std::copy_n(registers.begin() + vr4300::f0, core.f.size(), core.f.begin());
    core.set_status(registers[vr4300::fcsr]);
}

void Interpreter::stop_at(Address address) {
    parts_->blocks.stop_at(address);
}

Result Interpreter::run(Address entry, std::uint64_t& budget) {
    return parts_->run(entry, false, budget);
}

Result Interpreter::resume(Address entry, std::uint64_t& budget) {
    return parts_->run(entry, true, budget);
}

void Interpreter::narrow_toward_zero() {
    parts_->core.narrows_toward_zero = true;
}

std::optional<Result> Interpreter::take_passed_trap() {
    return std::exchange(parts_->passed_trap, std::nullopt);
}

}  // namespace lockstep::cpu
