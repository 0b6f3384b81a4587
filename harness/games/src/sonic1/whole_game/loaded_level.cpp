#include "sonic1/whole_game/loaded_level.hpp"

#include <algorithm>

namespace lockstep::games::sonic1 {
namespace {

port::Scene read_limits(const MegaDrive& console) {
    port::Scene limits{.bounds = {console.word(ram::left_bound), console.word(ram::right_bound),
                                  as_signed(console.word(ram::bottom_bound)), console.byte(ram::screen_locked) != 0}};
    if (console.byte(ram::zone) == labyrinth) {
        limits.water_level = as_signed(console.word(ram::water_level));
    }
    return limits;
}

/// Empty if it is none of the game's.
std::string_view retail_act(const MegaDrive& console) {
    const auto act = std::ranges::find_if(all_acts(), [&](const Act& each) {
        return each.zone == console.byte(ram::zone) && each.number == console.byte(ram::act);
    });
    return act == all_acts().end() ? "" : act->name;
}

std::string other_act(const MegaDrive& console) {
    return console.byte(ram::game_mode) == mode::ending
               ? "ending"
               : fmt::format("zone{}-{}", console.byte(ram::zone), console.byte(ram::act) + 1);
}

}  // namespace

std::shared_ptr<const Terrain> LoadedLevel::read_terrain(const MegaDrive& console) const {
    const auto terrain = std::make_shared<Terrain>();
    const port::Scene limits = read_limits(console);
    terrain->bounds = limits.bounds;
    terrain->water_level = limits.water_level;
    if (const u8 zone = console.byte(ram::zone); zone == green_hill || zone == star_light) {
        const auto special = console.memory().bytes(ram::special_chunks, 4);
        terrain->special_chunks = port::SpecialChunks{special[0], special[1], {special[2], special[3]}};
    }
    for (cpu::Address row = 0; row < terrain->layout.size(); ++row) {
        std::ranges::copy(console.memory().bytes(ram::layout + 128 * row, 128), terrain->layout[row].begin());
    }
    read_chunks_and_shapes(console.memory().bytes(ram::chunks, ram::layout - ram::chunks), *program_.cartridge,
                           console.memory().read<u32>(ram::block_shapes_pointer), program_.tables, *terrain);
    return terrain;
}

void LoadedLevel::describe(const MegaDrive& console, PlayerUpdate& update) {
    const auto bytes = console.ram().first(ram::layout + sizeof(Terrain::layout) - ram::chunks);
    const bool is_new = !world_.data || zone_and_act_ != console.word(ram::zone);
    Surroundings now{surroundings_.terrain, read_limits(console)};
    if (is_new || !std::equal(bytes.begin(), bytes.end(), terrain_bytes_.begin())) {
        terrain_bytes_.assign(bytes.begin(), bytes.end());
        now.terrain = read_terrain(console);
    }
    if (is_new) {
        zone_and_act_ = console.word(ram::zone);
        world_ = {{now.terrain}};
        world_.level = program_.revision != nullptr ? retail_act(console) : "";
        name_ = world_.level.empty() ? other_act(console) : world_.level;
        world_.about = fmt::format("The terrain of {} as {} had it in RAM", name_, program_.title);
        scene_ = {};
    } else if (now != surroundings_) {
        scene_ = Scene::of(now);
    }
    surroundings_ = std::move(now);
    update.level = name_;
    update.world = world_;
    update.scene = scene_;
}

}  // namespace lockstep::games::sonic1
