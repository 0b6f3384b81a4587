#include "levels.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "loaded_level.hpp"
#include "names.hpp"
#include "ram.hpp"
#include "sm64/machine/memory_map.hpp"

namespace lockstep::games::sm64 {
namespace {

/// The script that runs each level in turn, once a saved game has been chosen.
constexpr Symbol main_script{"level_main_scripts_entry", 0x15000000, 0x15000000};

/// Offsets in an Area.
namespace area_warps {
constexpr std::uint32_t area_size = 0x3C;
constexpr std::uint32_t nodes = 0x14;
constexpr std::uint32_t paintings = 0x18;
constexpr std::uint32_t instant = 0x1C;
}  // namespace area_warps

/// A new game, taken into a level by the game's own scripts and warps.
class LevelVisit {
public:
    LevelVisit(std::shared_ptr<const Build> build, const Level& level)
        : build_(std::move(build)), level_(level), console_(build_), game_(console_.memory(), *build_) {
        const auto note_start = [this](auto) { start_ = place_of_mario(console_.memory(), *build_); };
        console_.watch(build_->at({"init_mario", 0x80254B20, 0x802548BC}), {}, note_start);
        console_.watch(build_->at({"change_area", 0x8027B0C0, 0x8027AB10}), note_start);

        constexpr i16 stopped = 3;
        // The developers' level select does without the choice of a star, and without the opening scene.
        console_.memory().write(build_->at({"gDebugLevelSelect", 0x8032D58C, 0x8032C64C}), u8{1});
        console_.memory().write(build_->at(current_act), i16{1});
        console_.memory().write(build_->at(clock_setting), stopped);
        start_main_script();
        play_until_in(1);
    }

    LevelVisit(const LevelVisit&) = delete;
    LevelVisit& operator=(const LevelVisit&) = delete;

    /// From the first area.
    void go_to(int area) {  // NOLINT(misc-no-recursion): only to a lower area.
        if (area == 1) {
            return;
        }
        for (int from = 1; from < area; ++from) {
            if (const auto type = instant_warp(from, area)) {
                go_to(from);
                stand_on(*type);
                play_until_in(area);
                return;
            }
        }
        constexpr u32 to_other_area = 2;
        const u32 destination = to_other_area << 24U | wrap<u32>(level_.number << 16 | area << 8) | entrance(area);
        console_.memory().write(build_->at({"sWarpDest", 0x8033B248, 0x80339ED8}), destination);
        play_until_in(area);
    }

    World world() {
        const std::vector<NamedValue> start = start_;
        // Some objects take a frame to make their parts, or to choose their mesh.
        play();
        MeshImport made = world_in(console_.memory(), build_);
        if (!made.warnings.empty()) {
            throw Error(made.warnings.front());
        }
        made.world.start = start;
        made.world.about = fmt::format("{} of {}, as a new game loads it: {}", made.world.level, build_->title,
                                       circumstances(console_.memory(), *build_));
        return made.world;
    }

private:
    void start_main_script() {
        constexpr u32 init_level = 0x1B040000;
        constexpr u32 set_register = 0x13040000;
        constexpr u32 execute = 0x00100000;
        const cpu::Address entry = build_->at(main_script);
        const std::array script{init_level,
                                set_register | wrap<u32>(level_.number),
                                execute | entry >> 24U,
                                build_->at({"_scriptsSegmentRomStart", 0x2ABCA0, 0x2AA240}),
                                build_->at({"_scriptsSegmentRomEnd", 0x2AC6B0, 0x2AAC50}),
                                entry};
        cpu::Address at = console_.call(build_->at({"main_pool_alloc", 0x80278120, 0x80277B70}), {sizeof script, 0});
        if (!console_.memory().contains(at, sizeof script)) {
            throw Error("the game has no memory left");
        }
        console_.set_script(at);
        for (const u32 word : script) {
            console_.memory().write(std::exchange(at, at + 4), word);
        }
    }

    void play() {
        if (const Outcome outcome = console_.play({}); !outcome.completed()) {
            throw Error(fmt::format("the game ends in {} while loading it: {}", outcome.exit, outcome.cause));
        }
    }

    void play_until_in(int area) {
        constexpr int most_frames = 100;
        const std::string wanted = level_name(level_.number, area);
        for (int frame = 0; loaded_level_name(console_.memory(), *build_) != wanted; ++frame) {
            if (frame == most_frames) {
                throw Error(fmt::format("the game has not loaded {} after {} frames", wanted, most_frames));
            }
            play();
        }
    }

    cpu::Address member_of_area(int area, std::uint32_t offset) const {
        const cpu::Address areas = build_->at({"gAreaData", 0x8033B8D0, 0x8033A560});
        return game_.read<u32>(areas + wrap<u32>(area) * area_warps::area_size + offset);
    }

    /// The type of the floors that lead straight from one area into the other.
    std::optional<port::SurfaceType> instant_warp(int from, int to) const {
        constexpr u32 first_type = 0x1B;
        const cpu::Address warps = member_of_area(from, area_warps::instant);
        for (u32 number = 0; warps != 0 && number < 4; ++number) {
            if (game_.read<u8>(warps + 8 * number) != 0 && game_.read<u8>(warps + 8 * number + 1) == to) {
                return port::SurfaceType{wrap<i16>(first_type + number)};
            }
        }
        return std::nullopt;
    }

    void stand_on(port::SurfaceType type) {
        const port::World level(game_.level(), port::Lookup::cell_lists);
        const auto floor = std::ranges::find_if(level.surfaces(), [&](const port::Surface& surface) {
            return surface.type == type && surface.kind == port::SurfaceKind::floor;
        });
        if (floor == level.surfaces().end()) {
            throw Error("no floor leads to that area");
        }
        const cpu::Address mario = build_->at({"gMarioStates", 0x8033B170, 0x80339E00});
        const auto pool = game_.read<u32>(build_->at({"sSurfacePool", 0x8038EE9C, 0x8038EE9C}));
        console_.memory().write(mario + mario_state::floor,
                                pool + wrap<u32>(floor - level.surfaces().begin()) * surface::size);
        cpu::Address at = mario + mario_state::pos;
        for (const auto axis : {&port::Vertex::x, &port::Vertex::y, &port::Vertex::z}) {
            const auto& [a, b, c] = floor->vertices;
            const int middle = (a.*axis + b.*axis + c.*axis) / 3;
            console_.memory().write(std::exchange(at, at + 4), wrap<u32>(from_float(static_cast<float>(middle))));
        }
    }

    /// Each is a warp's own node, and the level, area and node that it leads to, a byte apiece.
    std::vector<u32> warps_of(int area) const {
        constexpr std::size_t most_nodes = 256;
        constexpr u32 paintings = 45;
        std::vector<u32> warps;
        for (cpu::Address node = member_of_area(area, area_warps::nodes); node != 0 && warps.size() < most_nodes;
             node = game_.read<u32>(node + 8)) {
            warps.push_back(game_.read<u32>(node));
        }
        const cpu::Address first = member_of_area(area, area_warps::paintings);
        for (u32 number = 0; first != 0 && number < paintings; ++number) {
            warps.push_back(game_.read<u32>(first + 4 * number));
        }
        return warps;
    }

    /// The main one, or else the node that a warp from the lowest other area leads to.
    u32 entrance(int area) const {
        constexpr u32 main_entrance = 0x0A;
        if (std::ranges::any_of(warps_of(area), [](u32 warp) { return warp >> 24U == main_entrance; })) {
            return main_entrance;
        }
        constexpr u32 place_bits = 0x7FFF;  // The top bit marks a checkpoint.
        for (int from = 1; from <= level_.areas; ++from) {
            for (const u32 warp : from == area ? std::vector<u32>() : warps_of(from)) {
                if ((warp >> 8U & place_bits) == wrap<u32>(level_.number << 8 | area)) {
                    return warp & 0xFFU;
                }
            }
        }
        throw Error("no warp leads to that area");
    }

    std::shared_ptr<const Build> build_;
    Level level_;
    GameConsole console_;
    GameRam game_;
    std::vector<NamedValue> start_;
};

}  // namespace

void add_levels(Rom& rom, std::shared_ptr<const Build> build) {
    if (!build->find(main_script)) {
        return;
    }
    std::vector<std::pair<Level, int>> areas;
    for (const Level& level : known_levels()) {
        for (int area = 1; area <= level.areas; ++area) {
            areas.emplace_back(level, area);
            rom.levels.push_back(level_name(level.number, area));
        }
    }
    rom.import_level = [build = std::move(build), areas](std::size_t index) {
        const auto& [level, area] = areas.at(index);
        LevelVisit visit(build, level);
        visit.go_to(area);
        return visit.world();
    };
}

}  // namespace lockstep::games::sm64
