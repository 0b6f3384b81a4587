#include "cpu/architecture.hpp"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "m68000/registers.hpp"
#include "vr4300/registers.hpp"
#include "z80/registers.hpp"

namespace lockstep::cpu {
namespace {

std::optional<RegisterPart> find_part(std::span<const RegisterPart> parts, std::string_view wanted) {
    const auto found = std::ranges::find(parts, wanted, &RegisterPart::name);
    return found == parts.end() ? std::nullopt : std::optional(*found);
}

constexpr std::uint32_t all = 0xFFFFFFFF;

/// The lists that an Architecture points into.
struct Tables {
    std::vector<Register> registers;
    std::vector<RegisterPart> parts;
    std::vector<RegisterPart> flags;

    void add(const Register& added, std::uint8_t bits) {
        parts.push_back({added.name, static_cast<std::uint8_t>(registers.size()), 0, bits});
        registers.push_back(added);
    }

    void add_general(std::initializer_list<std::string_view> names, std::uint8_t bits) {
        for (const std::string_view name : names) {
            add({name, 0, all >> (32U - bits), all >> (32U - bits)}, bits);
        }
    }

    void add_parts(std::initializer_list<RegisterPart> added) { parts.insert(parts.end(), added); }
};

Tables m68000_tables() {
    using namespace m68000;
    Tables tables;
    tables.add_general({"d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6"}, 32);
    tables.add({"sp", 0, 0, all}, 32);
    tables.add({"sr", 0x2700, ccr_bits, sr_bits & ~ccr_bits}, 16);
    tables.add_general({"usp"}, 32);
    tables.add_parts({{"a7", sp, 0, 32}, {"ccr", sr, 0, 5}});
    tables.flags = {{"c", sr, 0, 1}, {"v", sr, 1, 1}, {"z", sr, 2, 1}, {"n", sr, 3, 1}, {"x", sr, 4, 1}};
    return tables;
}

Tables vr4300_tables() {
    using namespace vr4300;
    Tables tables;
    tables.add({"zero", 0, 0, all}, 32);
    tables.add_general({"at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2", "t3", "t4", "t5", "t6",
                        "t7", "s0", "s1", "s2", "s3", "s4", "s5", "s6", "s7", "t8", "t9", "k0", "k1", "gp"},
                       32);
    tables.add({"sp", 0, 0, all}, 32);
    tables.add_general({"fp"}, 32);
    tables.add({"ra", 0, 0, 0}, 32);
    tables.add_general({"hi", "lo"}, 32);
    tables.add_general({"f0",  "f1",  "f2",  "f3",  "f4",  "f5",  "f6",  "f7",  "f8",  "f9",  "f10",
                        "f11", "f12", "f13", "f14", "f15", "f16", "f17", "f18", "f19", "f20", "f21",
                        "f22", "f23", "f24", "f25", "f26", "f27", "f28", "f29", "f30", "f31"},
                       32);
    // As the console's operating system sets it for every thread.
    tables.add({"fcsr", flush_to_zero | enabled(invalid), condition, flush_to_zero | enable_bits | rounding_bits}, 32);
    tables.add_parts({{"s8", 30, 0, 32}});
    tables.flags = {{"c", fcsr, 23, 1}};
    return tables;
}

Tables z80_tables() {
    using namespace z80;
    Tables tables;
    tables.add({"af", 0, 0xFFFF, 0xFF00}, 16);
    tables.add_general({"bc", "de", "hl"}, 16);
    tables.add({"af'", 0, 0xFFFF, 0xFF00}, 16);
    tables.add_general({"bc'", "de'", "hl'", "ix", "iy"}, 16);
    tables.add({"sp", 0, 0, 0xFFFF}, 16);
    tables.add_general({"i"}, 8);
    tables.add({"r", 0, 0xFF, 0x80}, 8);
    tables.add({"im", 1, 0, 3}, 2);
    tables.add({"iff1", 0, 0, 1}, 1);
    tables.add({"iff2", 0, 0, 1}, 1);
    tables.add({"wz", 0, 0, 0}, 16);
    tables.add({"q", 0, 0, 0}, 8);
    tables.add_parts({{"a", af, 8, 8}, {"f", af, 0, 8}, {"b", bc, 8, 8}, {"c", bc, 0, 8}});
    tables.add_parts({{"d", de, 8, 8}, {"e", de, 0, 8}, {"h", hl, 8, 8}, {"l", hl, 0, 8}});
    tables.add_parts({{"ixh", ix, 8, 8}, {"ixl", ix, 0, 8}, {"iyh", iy, 8, 8}, {"iyl", iy, 0, 8}});
    tables.flags = {{"c", af, 0, 1}, {"n", af, 1, 1}, {"pv", af, 2, 1},
                    {"h", af, 4, 1}, {"z", af, 6, 1}, {"s", af, 7, 1}};
    return tables;
}

}  // namespace

const Architecture& architecture(Kind kind) {
    static const std::array tables{m68000_tables(), vr4300_tables(), z80_tables()};
    const auto& [m68k, mips, zilog] = tables;
    static const std::array<Architecture, 3> architectures{{
        {Kind::m68000, "m68000", std::endian::big, 0x00FFFFFF, 6, m68k.registers, m68k.parts, m68k.flags, m68000::sp},
        // The cached and uncached segments (0x80... and 0xA0...) name the same bytes.
        {Kind::vr4300, "vr4300", std::endian::big, 0xDFFFFFFF, 8, mips.registers, mips.parts, mips.flags, vr4300::sp},
        {Kind::z80, "z80", std::endian::little, 0xFFFF, 4, zilog.registers, zilog.parts, zilog.flags, z80::sp},
    }};
    return architectures.at(static_cast<std::size_t>(kind));
}

std::optional<RegisterPart> Architecture::find_register(std::string_view wanted) const {
    return find_part(parts, wanted);
}

std::optional<RegisterPart> Architecture::find_flag(std::string_view wanted) const {
    return find_part(flags, wanted);
}

}  // namespace lockstep::cpu
