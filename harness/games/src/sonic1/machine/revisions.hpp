// Where things are in the two releases. Names are those of Sonic Retro's disassembly.
#pragma once

#include <array>
#include <string_view>

#include "cpu/architecture.hpp"

namespace lockstep::games::sonic1 {

struct Revision {
    std::size_t number;
    std::string_view name;
    std::string_view serial;
    std::uint32_t crc;  ///< CRC-32 of the whole cartridge.
    /// What movies know it by.
    std::string_view md5;
    std::string_view sha1;
};

inline constexpr std::array<Revision, 2> revisions{{
    {0, "REV00", "GM 00001009-00", 0xF9394E97, "1bc674be034e43c96b86487ac69d9293",
     "6ddb7de1e17e7f6cdb88927bd906352030daa194"},
    {1, "REV01", "GM 00004049-01", 0xAFE05EEE, "09dadb5071eb35050067a32462e39c5f",
     "69e102855d4389c3fd1a8f3dc7d193f8eee5fe5b"},
}};

struct Symbol {
    std::string_view name;
    std::array<cpu::Address, revisions.size()> addresses;

    constexpr cpu::Address in(const Revision& revision) const { return addresses[revision.number]; }
};

/// Code that we call or stop at, and so must find where we expect it.
struct Entry : Symbol {
    std::string_view routine;   ///< Our name for it.
    std::uint32_t opening_crc;  ///< Of its first 4 bytes, which hold no figure that a hack would tune.
};

namespace code {

inline constexpr Entry player{{"SonicPlayer", {0x12BD8, 0x132AC}}, "frame", 0x0BEB1AAC};
inline constexpr Entry kill{{"KillSonic", {0x1B098, 0x1B84E}}, "", 0x0BEB1AAC};
inline constexpr Entry find_floor{{"FindFloor", {0x149CE, 0x15136}}, "find_floor", 0xFF07BB9F};
inline constexpr Entry find_wall{{"FindWall", {0x14B0C, 0x15274}}, "find_wall", 0xB985EFDE};

inline constexpr auto entries = std::to_array<Entry>({
    {{"CalcSine", {0x029DA, 0x029D2}}, "calc_sine", 0xD6D575DA},
    {{"CalcAngle", {0x02CA8, 0x02C6A}}, "calc_angle", 0x5152F1B2},
    {{"ObjectFall", {0x0D5B2, 0x0DC40}}, "object_fall", 0x3691781F},
    {{"SpeedToPos", {0x0D5DE, 0x0DC6C}}, "speed_to_pos", 0x3691781F},
    player,
    {{"Sonic_JumpDirection", {0x13248, 0x1391C}}, "jump_direction", 0xA78E3A0F},
    {{"Sonic_Jump", {0x133EA, 0x13ABE}}, "jump", 0x80CA2B2A},
    {{"Sonic_JumpHeight", {0x13498, 0x13B6C}}, "jump_height", 0xCCDC0C9A},
    find_floor,
    find_wall,
    kill,
});

/// The player reaches these through tables. Branch coverage starts from them.
inline constexpr auto dispatched = std::to_array<Symbol>({
    {"Sonic_Control", {0x12C3E, 0x13312}},
    {"Sonic_MdNormal", {0x12E18, 0x134EC}},
    {"Sonic_MdJump", {0x12E3C, 0x13510}},
    {"Sonic_MdRoll", {0x12E66, 0x1353A}},
    {"Sonic_MdJump2", {0x12E86, 0x1355A}},
});

/// These change no field, so their branches do not count.
inline constexpr auto not_physics = std::to_array<Symbol>({
    {"DisplaySprite", {0x0D604, 0x0DC92}},
    {"Sonic_Animate", {0x139C4, 0x14098}},
    {"Sonic_LoadGfx", {0x13C3E, 0x14312}},
    {"ResumeMusic", {0x1408E, 0x147E2}},
    {"ReactToItem", {0x1ADE4, 0x1B59A}},
});

/// These only name the code in listings.
inline constexpr auto landmarks = std::to_array<Symbol>({
    {"PlaySound", {0x01396, 0x0138E}},
    {"PlaySound_Special", {0x0139C, 0x01394}},
    {"Sonic_Display", {0x12CCE, 0x133A2}},
    {"Sonic_RecordPosition", {0x12D5E, 0x13432}},
    {"Sonic_Water", {0x12D78, 0x1344C}},
    {"Sonic_Move", {0x12EB0, 0x13584}},
    {"Sonic_MoveLeft", {0x1307E, 0x13752}},
    {"Sonic_MoveRight", {0x130EA, 0x137BE}},
    {"Sonic_RollSpeed", {0x13150, 0x13824}},
    {"Sonic_LevelBound", {0x13304, 0x139D8}},
    {"Sonic_Roll", {0x13384, 0x13A58}},
    {"Sonic_ChkRoll", {0x133AC, 0x13A80}},
    {"Sonic_SlopeResist", {0x134D4, 0x13BA8}},
    {"Sonic_RollRepel", {0x1350A, 0x13BDE}},
    {"Sonic_SlopeRepel", {0x13546, 0x13C1A}},
    {"Sonic_JumpAngle", {0x13588, 0x13C5C}},
    {"Sonic_Floor", {0x135A4, 0x13C78}},
    {"Sonic_ResetOnFloor", {0x137A0, 0x13E74}},
    {"Sonic_Loops", {0x13916, 0x13FEA}},
    {"Sonic_AnglePos", {0x145EE, 0x14D56}},
    {"Sonic_Angle", {0x14750, 0x14EB8}},
    {"Sonic_WalkVertR", {0x1477C, 0x14EE4}},
    {"Sonic_WalkCeiling", {0x14818, 0x14F80}},
    {"Sonic_WalkVertL", {0x148BA, 0x15022}},
    {"FindNearestTile", {0x1495C, 0x150C4}},
    {"FindFloor2", {0x14A74, 0x151DC}},
    {"FindWall2", {0x14BB4, 0x1531C}},
    {"Sonic_WalkSpeed", {0x14CDE, 0x15446}},
    {"Sonic_HitFloor", {0x14D70, 0x154D8}},
    {"ObjFloorDist", {0x14E18, 0x15580}},
    {"Sonic_DontRunOnWalls", {0x14F08, 0x15670}},
    {"Sonic_HitWall", {0x15042, 0x157AA}},
});

// Where the whole game's driver stops. whole_game/program.hpp says what each is.
inline constexpr Symbol choose_mode{"MainGameLoop", {0x00388, 0x00388}};
inline constexpr Symbol wait{"the loop of WaitForVBla", {0x029AC, 0x029A4}};
inline constexpr Symbol run_object{"the call in ExecuteObjects", {0x0D354, 0x0D9E2}};
inline constexpr Symbol touch{"the call of ReactToItem", {0x12CB0, 0x13384}};

}  // namespace code

namespace data {

inline constexpr Symbol water_levels{"WaterHeight", {0x03C2A, 0x03C2C}};
inline constexpr Symbol block_shape_pointers{"ColPointers", {0x04100, 0x04102}};
inline constexpr Symbol credits_lamppost{"EndDemo_LampVar", {0x05908, 0x05916}};
inline constexpr Symbol bounds{"LevelSizeArray", {0x05F1C, 0x05F2A}};
inline constexpr Symbol start_positions{"StartLocArray", {0x06112, 0x0611E}};
inline constexpr Symbol special_chunks{"LoopTileNums", {0x06182, 0x0618E}};
inline constexpr Symbol layouts_pointer{"the operand that names Level_Index", {0x06D44, 0x0738E}};
inline constexpr Symbol level_headers{"LevelHeaders", {0x1D5A2, 0x1DD16}};

}  // namespace data

}  // namespace lockstep::games::sonic1
