// A small machine with a program in it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "cpu/machine.hpp"

namespace lockstep::cpu {

/// Bytes on the Z80, words on the 68000, long words on the VR4300.
using Program = std::vector<std::uint32_t>;

struct Layout {
    Kind kind;
    Address code;
    Address ram;
    std::uint32_t word_size;
};

inline constexpr Layout m68000_layout{Kind::m68000, 0x1000, 0xFF0000, 2};
inline constexpr Layout vr4300_layout{Kind::vr4300, 0x80246000, 0x80300000, 4};
inline constexpr Layout z80_layout{Kind::z80, 0x8000, 0xA000, 1};
inline constexpr std::uint32_t region_size = 0x2000;

inline std::vector<std::uint8_t> bytes_of(const Program& program, std::uint32_t word_size) {
    std::vector<std::uint8_t> bytes;
    for (const std::uint32_t word : program) {
        for (std::uint32_t i = word_size; i-- > 0;) {
            bytes.push_back(static_cast<std::uint8_t>(word >> (8 * i)));
        }
    }
    return bytes;
}

/// The code is read-only, and the stack is in the middle of RAM.
class Guest {
public:
    Guest(const Layout& layout, const Program& program)
        : layout_(layout),
          machine_(open(layout.kind,
                        std::array{Region{layout.code, region_size, false}, Region{layout.ram, region_size, true}})) {
        load(layout.code, program);
        set("sp", stack());
    }

    Machine* operator->() const { return machine_.get(); }
    Machine& operator*() const { return *machine_; }

    Address stack() const { return layout_.ram + region_size / 2; }
    void load(Address address, const Program& program) {
        machine_->load(address, bytes_of(program, layout_.word_size));
    }
    Result call() { return machine_->call({.entry = layout_.code}); }

    std::uint32_t operator[](std::string_view name) const { return part(name).get(machine_->registers()); }
    void set(std::string_view name, std::uint32_t value) { part(name).set(machine_->registers(), value); }

private:
    RegisterPart part(std::string_view name) const { return machine_->architecture().find_register(name).value(); }

    Layout layout_;
    std::unique_ptr<Machine> machine_;
};

inline auto is_return() {
    return testing::AllOf(testing::Field(&Result::stop, Stop::returned), testing::Field(&Result::cause, ""));
}

inline auto is_trap(Address at, int vector, const char* cause) {
    return testing::FieldsAre(Stop::trap, 0, at, vector, testing::HasSubstr(cause));
}

inline auto is_refusal(Address at, const char* cause) {
    return testing::FieldsAre(Stop::refused, 0, at, -1, testing::HasSubstr(cause));
}

inline std::ostream& operator<<(std::ostream& out, const Result& result) {
    return out << "stop " << static_cast<int>(result.stop) << " at " << std::hex << result.at << std::dec << ", vector "
               << result.vector << ": " << result.cause;
}

}  // namespace lockstep::cpu
