#include "names.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/format.h>

namespace lockstep::games::sm64 {
namespace {

constexpr auto levels_by_name = std::to_array<Level>({
    {"bbh", 4},
    {"bitdw", 17},
    {"bitfs", 19},
    {"bits", 21},
    {"bob", 9},
    {"bowser_1", 30},
    {"bowser_2", 33},
    {"bowser_3", 34},
    {"castle_courtyard", 26},
    {"castle_grounds", 16},
    {"castle_inside", 6, 3},
    {"ccm", 5, 2},
    {"cotmc", 28},
    {"ddd", 23, 2},
    {"hmc", 7},
    {"jrb", 12, 2},
    {"lll", 22, 2},
    {"pss", 27},
    {"rr", 15},
    {"sa", 20},
    {"sl", 10, 2},
    {"ssl", 8, 3},
    {"thi", 13, 3},
    {"totwc", 29},
    {"ttc", 14},
    {"ttm", 36, 4},
    {"vcutm", 18},
    {"wdw", 11, 2},
    {"wf", 24},
    {"wmotr", 31},
});

constexpr auto solid_behaviours = std::to_array<Symbol>({
    {"bhvActivatedBackAndForthPlatform", 0x13004ECC, 0x13004EAC},
    {"bhvAnimatesOnFloorSwitchPress", 0x13004EA0, 0x13004E80},
    {"bhvArrowLift", 0x13004314, 0x130042F4},
    {"bhvBBHTiltingTrapPlatform", 0x130028CC, 0x130028CC},
    {"bhvBitFSSinkingCagePlatform", 0x13000FC8, 0x13000FC8},
    {"bhvBitFSSinkingPlatforms", 0x13000F9C, 0x13000F9C},
    {"bhvBitFSTiltingInvertedPyramid", 0x13001030, 0x13001030},
    {"bhvBlueCoinSwitch", 0x13002568, 0x13002568},
    {"bhvBooStaircase", 0x13002898, 0x13002898},
    {"bhvBowsersSub", 0x13002308, 0x13002308},
    {"bhvBowserSubDoor", 0x130022D8, 0x130022D8},
    {"bhvBreakableBox", 0x130014E0, 0x130014E0},
    {"bhvBulletBillCannon", 0x13000600, 0x13000600},
    {"bhvCannonClosed", 0x13003274, 0x13003254},
    {"bhvCapSwitch", 0x130001CC, 0x130001CC},
    {"bhvCapSwitchBase", 0x130001AC, 0x130001AC},
    {"bhvChainChompGate", 0x13004868, 0x13004848},
    {"bhvCheckerboardPlatformSub", 0x13001B88, 0x13001B88},
    {"bhvCoffin", 0x13005414, 0x130053F4},
    {"bhvControllablePlatform", 0x130041BC, 0x1300419C},
    {"bhvControllablePlatformSub", 0x130041F0, 0x130041D0},
    {"bhvDDDWarp", 0x13001C34, 0x13001C34},
    {"bhvDonutPlatform", 0x13005504, 0x130054E4},
    {"bhvDoor", 0x13000B0C, 0x13000B0C},
    {"bhvDoorWarp", 0x13000AFC, 0x13000AFC},
    {"bhvDorrie", 0x13004F90, 0x13004F70},
    {"bhvExclamationBox", 0x13002250, 0x13002250},
    {"bhvExitPodiumWarp", 0x13000720, 0x13000720},
    {"bhvEyerokHand", 0x130052D0, 0x130052B0},
    {"bhvFallingBowserPlatform", 0x13001958, 0x13001958},
    {"bhvFerrisWheelAxle", 0x13004B44, 0x13004B24},
    {"bhvFerrisWheelPlatform", 0x13004B6C, 0x13004B4C},
    {"bhvFloorSwitchAnimatesObject", 0x13001468, 0x13001468},
    {"bhvFloorSwitchGrills", 0x13001478, 0x13001478},
    {"bhvFloorSwitchHardcodedModel", 0x13001484, 0x13001484},
    {"bhvFloorSwitchHiddenObjects", 0x130014AC, 0x130014AC},
    {"bhvFloorTrapInCastle", 0x13002A7C, 0x13002A64},
    {"bhvGrindel", 0x13000B58, 0x13000B58},
    {"bhvHauntedBookshelf", 0x130028FC, 0x130028FC},
    {"bhvHiddenAt120Stars", 0x13003CB8, 0x13003C98},
    {"bhvHiddenObject", 0x130014BC, 0x130014BC},
    {"bhvHiddenStaircaseStep", 0x1300286C, 0x1300286C},
    {"bhvHMCElevatorPlatform", 0x13000D30, 0x13000D30},
    {"bhvHorizontalGrindel", 0x1300525C, 0x1300523C},
    {"bhvInSunkenShip", 0x1300246C, 0x1300246C},
    {"bhvInSunkenShip2", 0x13002480, 0x13002480},
    {"bhvInSunkenShip3", 0x130023EC, 0x130023EC},
    {"bhvJRBFloatingBox", 0x13004400, 0x130043E0},
    {"bhvJRBFloatingPlatform", 0x130042E4, 0x130042C4},
    {"bhvJRBSlidingBox", 0x130023A4, 0x130023A4},
    {"bhvKickableBoard", 0x1300066C, 0x1300066C},
    {"bhvLargeBomp", 0x13003940, 0x13003920},
    {"bhvLLLBowserPuzzlePiece", 0x13002038, 0x13002038},
    {"bhvLLLDrawbridge", 0x130038E8, 0x130038C8},
    {"bhvLLLHexagonalMesh", 0x13002018, 0x13002018},
    {"bhvLLLMovingOctagonalMeshPlatform", 0x13001D78, 0x13001D78},
    {"bhvLLLRollingLog", 0x13003FA4, 0x13003F84},
    {"bhvLLLRotatingBlockWithFireBars", 0x13001DA8, 0x13001DA8},
    {"bhvLLLRotatingHexagonalPlatform", 0x13001D14, 0x13001D14},
    {"bhvLLLRotatingHexagonalRing", 0x13001E6C, 0x13001E6C},
    {"bhvLLLSinkingRectangularPlatform", 0x13001E94, 0x13001E94},
    {"bhvLLLSinkingRockBlock", 0x13001D40, 0x13001D40},
    {"bhvLLLSinkingSquarePlatforms", 0x13001EC4, 0x13001EC4},
    {"bhvLLLTiltingInvertedPyramid", 0x13001EF8, 0x13001EF8},
    {"bhvLLLVolcanoFallingTrap", 0x13003F78, 0x13003F58},
    {"bhvLLLWoodPiece", 0x13001E04, 0x13001E04},
    {"bhvMerryGoRound", 0x13002968, 0x13002968},
    {"bhvMeshElevator", 0x1300292C, 0x1300292C},
    {"bhvMessagePanel", 0x130032E0, 0x130032C0},
    {"bhvMoatGrills", 0x13001C58, 0x13001C58},
    {"bhvOctagonalPlatformRotating", 0x13004E78, 0x13004E58},
    {"bhvOpenableCageDoor", 0x130025C0, 0x130025C0},
    {"bhvPillarBase", 0x130043E0, 0x130043C0},
    {"bhvPlatformOnTrack", 0x13004AB0, 0x13004A90},
    {"bhvPurpleSwitchHiddenBoxes", 0x13002558, 0x13002558},
    {"bhvPushableMetalBox", 0x13001518, 0x13001518},
    {"bhvPyramidElevator", 0x13003B60, 0x13003B40},
    {"bhvPyramidTop", 0x13003BB4, 0x13003B94},
    {"bhvRockSolid", 0x130022B8, 0x130022B8},
    {"bhvRotatingPlatform", 0x130005B4, 0x130005B4},
    {"bhvRRElevatorPlatform", 0x13000CFC, 0x13000CFC},
    {"bhvRRRotatingBridgePlatform", 0x130010D8, 0x130010D8},
    {"bhvSeesawPlatform", 0x13004B1C, 0x13004AFC},
    {"bhvSignOnWall", 0x13003324, 0x13003304},
    {"bhvSlidingPlatform2", 0x13004E4C, 0x13004E2C},
    {"bhvSlidingSnowMound", 0x13004244, 0x13004224},
    {"bhvSLWalkingPenguin", 0x13002E58, 0x13002E34},
    {"bhvSmallBomp", 0x13003910, 0x130038F0},
    {"bhvSmallWhomp", 0x13002BCC, 0x13002BB4},
    {"bhvSpindel", 0x13003B00, 0x13003AE0},
    {"bhvSquarishPathMoving", 0x13001408, 0x13001408},
    {"bhvSquishablePlatform", 0x13001064, 0x13001064},
    {"bhvSSLMovingPyramidWall", 0x13003B30, 0x13003B10},
    {"bhvStarDoor", 0x13000000, 0x13000000},
    {"bhvSwingPlatform", 0x130054B8, 0x13005498},
    {"bhvTHIHugeIslandTop", 0x13000174, 0x13000174},
    {"bhvThwomp", 0x13000B8C, 0x13000B8C},
    {"bhvThwomp2", 0x13000BC8, 0x13000BC8},
    {"bhvTiltingBowserLavaPlatform", 0x13001920, 0x13001920},
    {"bhvTower", 0x130005D8, 0x130005D8},
    {"bhvTowerDoor", 0x130006A4, 0x130006A4},
    {"bhvToxBox", 0x13001F90, 0x13001F90},
    {"bhvTTC2DRotator", 0x13004D64, 0x13004D44},
    {"bhvTTCCog", 0x13004CCC, 0x13004CAC},
    {"bhvTTCElevator", 0x13004D28, 0x13004D08},
    {"bhvTTCMovingBar", 0x13004C94, 0x13004C74},
    {"bhvTTCPendulum", 0x13004C24, 0x13004C04},
    {"bhvTTCPitBlock", 0x13004CF8, 0x13004CD8},
    {"bhvTTCRotatingSolid", 0x13004BF0, 0x13004BD0},
    {"bhvTTCSpinner", 0x13004D90, 0x13004D70},
    {"bhvTTCTreadmill", 0x13004C5C, 0x13004C3C},
    {"bhvTTMRollingLog", 0x13003F40, 0x13003F20},
    {"bhvTumblingBridgePlatform", 0x13000C04, 0x13000C04},
    {"bhvUkikiCage", 0x13000F48, 0x13000F48},
    {"bhvWarpPipe", 0x130007A0, 0x130007A0},
    {"bhvWaterLevelDiamond", 0x130025F8, 0x130025F8},
    {"bhvWaterLevelPillar", 0x13001C04, 0x13001C04},
    {"bhvWDWExpressElevator", 0x13002194, 0x13002194},
    {"bhvWDWExpressElevatorPlatform", 0x130021C0, 0x130021C0},
    {"bhvWDWRectangularFloatingPlatform", 0x130042B4, 0x13004294},
    {"bhvWDWSquareFloatingPlatform", 0x13004284, 0x13004264},
    {"bhvWFBreakableWallLeft", 0x13000638, 0x13000638},
    {"bhvWFBreakableWallRight", 0x13000624, 0x13000624},
    {"bhvWFElevatorTowerPlatform", 0x13001340, 0x13001340},
    {"bhvWFRotatingWoodenPlatform", 0x130006E0, 0x130006E0},
    {"bhvWFSlidingPlatform", 0x13003970, 0x13003950},
    {"bhvWFSlidingTowerPlatform", 0x13001318, 0x13001318},
    {"bhvWFSolidTowerPlatform", 0x13001368, 0x13001368},
    {"bhvWhompKingBoss", 0x13002BB8, 0x13002BA0},
    {"bhvWoodenPost", 0x1300481C, 0x130047FC},
});

/// `bhvTTCPitBlock` gives `ttc_pit_block`.
std::string words_of_behaviour(std::string_view symbol) {
    symbol.remove_prefix(std::string_view("bhv").size());
    const auto is_lower = [&](std::size_t at) { return at < symbol.size() && std::islower(symbol[at]) != 0; };
    std::string words;
    for (std::size_t at = 0; at < symbol.size(); ++at) {
        if (at != 0 && std::isupper(symbol[at]) != 0 && (is_lower(at - 1) || is_lower(at + 1))) {
            words += '_';
        }
        words += static_cast<char>(std::tolower(symbol[at]));
    }
    return words;
}

}  // namespace

std::span<const Level> known_levels() {
    return levels_by_name;
}

std::string level_name(int level, int area) {
    const auto known = known_levels();
    const auto found = std::ranges::find(known, level, &Level::number);
    return found != known.end() ? fmt::format("{}-{}", found->name, area) : fmt::format("level_{}-{}", level, area);
}

std::string behaviour_name(const Build& build, cpu::Address behaviour) {
    for (const Symbol& known : solid_behaviours) {
        if (build.find(known) == behaviour) {
            return words_of_behaviour(known.name);
        }
    }
    return fmt::format("object_{:08x}", behaviour);
}

}  // namespace lockstep::games::sm64
