#include "variables.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "sm64/machine/releases.hpp"

namespace lockstep::games::sm64 {
namespace {

struct KnownVariable {
    Symbol symbol;
    std::optional<Type> type;  ///< A structure has none.
};

constexpr auto known_variables = std::to_array<KnownVariable>({
    {{"gAreaUpdateCounter", 0x8032DF08, 0x8032CFA8}, Type::u16},
    {{"gBodyStates", 0x8033B3B0, 0x8033A040}},
    {{"gCamera", 0x8033CBD0, 0x8033B860}, Type::u32},
    {{"gCameraMovementFlags", 0x8033C848, 0x8033B4D8}, Type::u16},
    {{"gControllerPads", 0x8033AFF8, 0x80339C88}},
    {{"gControllers", 0x8033AF90, 0x80339C20}},
    {{"gCurrActNum", 0x8033BAC8, 0x8033A758}, Type::i16},
    {{"gCurrAreaIndex", 0x8033BACA, 0x8033A75A}, Type::i16},
    {{"gCurrCourseNum", 0x8033BAC6, 0x8033A756}, Type::i16},
    {{"gCurrLevelNum", 0x8032DDF8, 0x8032CE98}, Type::i16},
    {{"gCurrSaveFileNum", 0x8032DDF4, 0x8032CE94}, Type::i16},
    {{"gCurrentArea", 0x8032DDCC, 0x8032CE6C}, Type::u32},
    {{"gCurrentObject", 0x80361160, 0x8035FDF0}, Type::u32},
    {{"gDialogID", 0x80331484, 0x80330424}, Type::i16},
    {{"gEnvironmentRegions", 0x80361184, 0x8035FE14}, Type::u32},
    {{"gFindFloorIncludeSurfaceIntangible", 0x80361182, 0x8035FE12}, Type::i16},
    {{"gGlobalTimer", 0x8032D5D4, 0x8032C694}, Type::u32},
    {{"gHudDisplay", 0x8033B260, 0x80339EF0}},
    {{"gLakituState", 0x8033C698, 0x8033B328}},
    {{"gMarioObject", 0x80361158, 0x8035FDE8}, Type::u32},
    {{"gMarioPlatform", 0x80330E34, 0x8032FED4}, Type::u32},
    {{"gMarioState", 0x8032D93C, 0x8032C9D8}, Type::u32},
    {{"gMarioStates", 0x8033B170, 0x80339E00}},
    {{"gNumStaticSurfaces", 0x80361178, 0x8035FE08}, Type::i32},
    {{"gObjectCounter", 0x8033D270, 0x8033BF00}, Type::u32},
    {{"gObjectListArray", 0x8033CBE0, 0x8033B870}},
    {{"gObjectPool", 0x8033D488, 0x8033C118}},
    {{"gRandomSeed16", 0x8038EEE0, 0x8038EEE0}, Type::u16},
    {{"gSaveBuffer", 0x80207700, 0x80207B00}},
    {{"gSpecialTripleJump", 0x8032DD94, 0x8032CE34}, Type::u8},
    {{"gSurfacesAllocated", 0x80361170, 0x8035FE00}, Type::i32},
    {{"gTTCSpeedSetting", 0x80361258, 0x8035FEE8}, Type::i16},
    {{"gTimeStopState", 0x8033D480, 0x8033C110}, Type::u32},
    {{"sCurrPlayMode", 0x8033B238, 0x80339EC8}, Type::i16},
    {{"sDelayedWarpOp", 0x8033B252, 0x80339EE2}, Type::i16},
    {{"sDelayedWarpTimer", 0x8033B254, 0x80339EE4}, Type::i16},
    {{"sSegmentTable", 0x8033B400, 0x8033A090}},
    {{"sSurfacePool", 0x8038EE9C, 0x8038EE9C}, Type::u32},
    {{"sWarpDest", 0x8033B248, 0x80339ED8}},
});

}  // namespace

std::optional<Variable> find_variable(const Build& build, std::string_view name) {
    const auto* known =
        std::ranges::find(known_variables, name, [](const KnownVariable& one) { return one.symbol.name; });
    if (known != known_variables.end()) {
        const auto address = build.find(known->symbol);
        return address ? std::optional(Variable{*address, known->type}) : std::nullopt;
    }
    static const Symbols us = released_symbols(port::Release::us);
    static const Symbols jp = released_symbols(port::Release::jp);
    const Symbols& released = build.country == 'J' ? jp : us;
    const auto address = (build.symbols ? *build.symbols : released).find(name);
    return address ? std::optional(Variable{*address}) : std::nullopt;
}

cpu::Address variable_address(const Build& build, std::string_view name) {
    if (const auto variable = find_variable(build, name)) {
        return variable->address;
    }
    throw Error(fmt::format("a build of Super Mario 64 without the symbol {}", name));
}

cpu::Address address_if_any(const Build& build, std::string_view name) {
    return find_variable(build, name).value_or(Variable{}).address;
}

cpu::Address random_seed_address(const cpu::Memory& ram, const Build& build) {
    constexpr u32 lui = 0x0F;
    constexpr u32 lhu = 0x25;
    constexpr u32 searched_bytes = 64;
    constexpr std::string_view name = "gRandomSeed16";
    const auto code = find_variable(build, "random_u16");
    if (code && !find_variable(build, name) && ram.contains(code->address, searched_bytes)) {
        std::array<u32, 32> registers{};
        for (u32 offset = 0; offset < searched_bytes; offset += 4) {
            const auto instruction = ram.read<u32>(code->address + offset);
            if (instruction >> 26U == lui) {
                registers[instruction >> 16U & 31U] = instruction << 16U;
            } else if (const u32 base = registers[instruction >> 21U & 31U]; instruction >> 26U == lhu && base != 0) {
                return wrapping_add(base, wrap<i16>(instruction));
            }
        }
    }
    return variable_address(build, name);
}

}  // namespace lockstep::games::sm64
