#include "model/binding.hpp"

#include <fmt/format.h>

#include "model/error.hpp"

namespace lockstep {

Outcome outcome_of(const cpu::Result& result, const cpu::Architecture& architecture) {
    switch (result.stop) {
        case cpu::Stop::trap:
            return {exits::trap, fmt::format("{} at {}", result.cause, address_text(result.at, architecture))};
        case cpu::Stop::budget:
            return {exits::budget, "still running when its budget of instructions ran out (--budget raises it)"};
        case cpu::Stop::refused:
            throw Error(fmt::format("the emulated {} cannot run the instruction at {} exactly: {}", architecture.name,
                                    address_text(result.at, architecture), result.cause));
        default: return {};
    }
}

std::string address_text(cpu::Address address, const cpu::Architecture& architecture) {
    return fmt::format("0x{:0{}X}", address, architecture.address_digits);
}

}  // namespace lockstep
