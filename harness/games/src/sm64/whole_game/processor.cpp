#include "processor.hpp"

#include <stdexcept>

#include "cpu/interpreter.hpp"

namespace lockstep::games::sm64 {
namespace {

class OnInterpreter final : public Processor {
public:
    OnInterpreter() { cpu_.stop_at(return_address); }

    cpu::Memory& memory() override { return cpu_.memory(); }
    void load(cpu::Address address, std::span<const std::uint8_t> bytes) override { cpu_.load(address, bytes); }

    std::uint32_t get(Register number) override { return static_cast<std::uint32_t>(cpu_.general()[number]); }
    void set(Register number, std::uint32_t value) override {
        cpu_.general()[number] = static_cast<std::uint64_t>(static_cast<std::int32_t>(value));
    }
    cpu::Registers registers() const override { return cpu_.registers(); }
    void set_registers(const cpu::Registers& registers) override { cpu_.set_registers(registers); }

    void stop_at(cpu::Address address) override { cpu_.stop_at(address); }
    cpu::Result run(cpu::Address entry, std::uint64_t& budget) override { return cpu_.run(entry, budget); }
    cpu::Result resume(cpu::Address entry, std::uint64_t& budget) override { return cpu_.resume(entry, budget); }
    std::optional<cpu::Result> take_passed_trap() override { return cpu_.take_passed_trap(); }
    void narrow_toward_zero() override { cpu_.narrow_toward_zero(); }

private:
    cpu::Interpreter cpu_;
};

/// Each run is a call, which sets `ra`. That does no harm where a routine has just returned.
class OnUnicorn final : public Processor {
public:
    cpu::Memory& memory() override { return machine_->memory(); }
    void load(cpu::Address address, std::span<const std::uint8_t> bytes) override { machine_->load(address, bytes); }

    std::uint32_t get(Register number) override { return machine_->registers().at(number); }
    void set(Register number, std::uint32_t value) override { machine_->registers().at(number) = value; }
    cpu::Registers registers() const override { return machine_->registers(); }
    void set_registers(const cpu::Registers& registers) override { machine_->registers() = registers; }

    void stop_at(cpu::Address address) override { exits_.push_back(address); }
    cpu::Result run(cpu::Address entry, std::uint64_t& budget) override {
        cpu::Result result = machine_->call({.entry = entry, .exits = exits_, .budget = budget});
        if (result.stop == cpu::Stop::returned) {
            return {.stop = cpu::Stop::exit, .at = return_address};
        }
        result.at = result.stop == cpu::Stop::exit ? exits_[result.exit] : result.at;
        return result;
    }
    cpu::Result resume(cpu::Address /*entry*/, std::uint64_t& /*budget*/) override {
        throw std::logic_error("a routine cannot be watched on Unicorn");
    }
    std::optional<cpu::Result> take_passed_trap() override { return std::nullopt; }
    void narrow_toward_zero() override { throw std::logic_error("Unicorn has only the console's rounding"); }

private:
    std::unique_ptr<cpu::Machine> machine_ = cpu::open(cpu::Kind::vr4300, std::span(&cpu::Interpreter::ram, 1));
    std::vector<cpu::Address> exits_;
};

}  // namespace

std::unique_ptr<Processor> open_processor(Emulator emulator) {
    if (emulator == Emulator::unicorn) {
        return std::make_unique<OnUnicorn>();
    }
    return std::make_unique<OnInterpreter>();
}

}  // namespace lockstep::games::sm64
