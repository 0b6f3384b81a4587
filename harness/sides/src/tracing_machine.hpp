// Stands in for a machine, so that each call that a binding makes of it is traced.
#pragma once

#include <algorithm>
#include <utility>

#include "call_path.hpp"

namespace lockstep {

class TracingMachine final : public cpu::Machine {
public:
    TracingMachine(cpu::Machine& machine, std::function<void(const cpu::Path&)> after_call)
        : machine_(machine), after_call_(std::move(after_call)) {}

    cpu::Result call(const cpu::Call& call) override {
        cpu::Call bounded = call;
        bounded.budget = std::min(call.budget, longest_path);
        const cpu::Path path = machine_.trace(bounded);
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

}  // namespace lockstep
