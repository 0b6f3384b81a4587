#include "vr4300/fpu_guard.hpp"

#include "vr4300/registers.hpp"

namespace lockstep::cpu::vr4300 {
namespace {

FpuOperands operands_of(Word operation, const RegisterWindow& window) {
    return {window.get_pair(f0 + operation.fs()), window.get_pair(f0 + operation.ft()), window.get(fcsr)};
}

}  // namespace

bool FpuGuard::passes(Word instruction, RegisterWindow& window) {
    window.save();
    if (instruction.format() < single) {
        return instruction.format() != ctc1 || (window.get(instruction.rt()) & ~fcsr_bits) == 0;
    }
    if ((instruction.fs() | instruction.ft() | instruction.fd()) % 2 != 0 ||
        !is_ordinary(instruction, operands_of(instruction, window))) {
        return false;
    }
    const std::size_t odd_half = f0 + instruction.fd() + 1;
    if (window.get(odd_half) == 0 || !clears_odd_half(instruction)) {
        return true;
    }
    if (instruction.format() == double_precision) {  // The half may be part of its operand.
        return false;
    }
    window.set(odd_half, 0);
    window.restore();
    return true;
}

FpuVerdict FpuGuard::before(Word instruction, RegisterWindow& window) {
    if (instruction.format() == ctc1) {
        return {};
    }
    shown_ = on_even_registers(instruction);
    spare_.reset();
    if ((instruction.ft() | instruction.fd()) % 2 != 0) {
        spare_ = f0 + (instruction.ft() % 2 != 0 ? shown_.ft() : shown_.fd());
        spare_value_ = window.get_pair(*spare_);
    }
    if (instruction.ft() % 2 != 0) {
        if ((known_ >> instruction.ft() & 1U) == 0) {
            return {Stop::refused, "an odd FPU register as a second operand, which no operation has set"};
        }
        window.set_pair(f0 + shown_.ft(), hidden_.at(instruction.ft()));
        window.restore();
    }
    status_ = window.get(fcsr);
    const FpuOperands operands = operands_of(shown_, window);
    const FpuVerdict verdict = is_ordinary(instruction, operands) ? FpuVerdict{} : examine(instruction, operands);
    correction_ = verdict.correction;
    return verdict;
}

void FpuGuard::after(Word instruction, RegisterWindow& window) {
    if (instruction.format() == ctc1) {
        window.set(fcsr, window.get(fcsr) & fcsr_bits);
        return;
    }
    const std::size_t result = f0 + shown_.fd();
    if (correction_) {
        window.set_pair(result, correction_->result.value_or(window.get_pair(result)));
        window.set(fcsr, (status_ & ~cause_bits) | caused(correction_->causes) | flagged(correction_->causes));
    }
    if (clears_odd_half(instruction)) {
        window.set(result + 1, 0);
    }
    if (instruction.fd() % 2 != 0) {
        hidden_.at(instruction.fd()) = window.get_pair(result);
        known_ |= 1U << instruction.fd();
    }
    if (spare_) {
        window.set_pair(*spare_, spare_value_);
    }
}

}  // namespace lockstep::cpu::vr4300
