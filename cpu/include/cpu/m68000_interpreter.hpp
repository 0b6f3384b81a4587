// A 68000 with no library under it, for whole programs: those that take interrupts and talk to devices.
//
//     cpu::m68000::Interpreter cpu(bus);
//     cpu.map(0, cartridge, false);
//     cpu.add_breakpoint(0x29A4);
//     std::uint64_t budget = 1'000'000;
//     const cpu::Result result = cpu.run(budget);
//
// It counts no cycles, and a trap ends the run and builds no stack frame.
#pragma once

#include <memory>
#include <optional>

#include "cpu/machine.hpp"

namespace lockstep::cpu::m68000 {

/// All that is not mapped. Each access is of the instruction at `at`, and returns its trap, if it has one.
class Bus {
public:
    virtual std::optional<Result> fetch(Address at, Address address, std::uint32_t& word) = 0;
    virtual std::optional<Result> read(Address at, Address address, unsigned width, std::uint32_t& value) = 0;
    virtual std::optional<Result> write(Address at, Address address, unsigned width, std::uint32_t value) = 0;

protected:
    ~Bus() = default;
};

class Execution;

class Interpreter {
public:
    static constexpr std::uint32_t page_size = 0x10000;

    explicit Interpreter(Bus& bus);
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;
    ~Interpreter();

    /// Whole pages, which are then reached without the bus.
    void map(Address at, std::span<std::uint8_t> bytes, bool writable);
    /// A write that begins in these bytes goes to the bus, mapped or not.
    void divert_writes(Address at, std::uint32_t size);
    void add_breakpoint(Address address);

    Registers& registers();
    Address& pc();

    /// Runs at least one instruction, and takes each from `budget`. Stop::exit is a breakpoint, which has not run yet.
    Result run(std::uint64_t& budget);
    /// Enters the handler that the level's autovector names, unless the level is masked. Returns a trap on the way.
    std::optional<Result> interrupt(unsigned level);

private:
    std::unique_ptr<Execution> execution_;
    std::vector<std::uint8_t> breakpoints_;  ///< By word.
};

}  // namespace lockstep::cpu::m68000
