#include "savestate.hpp"

#include <algorithm>
#include <array>

#include <boost/uuid/detail/md5.hpp>
#include <fmt/format.h>

#include "game_thread.hpp"
#include "games/games.hpp"
#include "loaded_level.hpp"
#include "model/words.hpp"
#include "ram.hpp"
#include "sm64/machine/memory_map.hpp"

namespace lockstep::games::sm64 {
namespace {

using movies::Savestate;

/// Nothing unless the game's variables are where one of the two releases has them.
std::shared_ptr<const Build> release_in(const Savestate& state) {
    for (const Build& release : {Build{"Super Mario 64 (US)", 'E'}, Build{"Super Mario 64 (Japanese)", 'J'}}) {
        const cpu::Address pointer = release.at({"gMarioState", 0x8032D93C, 0x8032C9D8});
        if (word_at(state.ram, pointer - workspace::console_ram.at) ==
            release.at({"gMarioStates", 0x8033B170, 0x80339E00})) {
            return std::make_shared<const Build>(release);
        }
    }
    return nullptr;
}

std::string title_of_saved_game(const Savestate& state) {
    if (const auto release = release_in(state)) {
        return release->title;
    }
    if (state.rom_md5 == "45676429EF6B90E65B517129B700308E") {
        return "Super Mario 64 (European)";
    }
    if (state.rom_md5 == "2D727C3278AA232D94F2FB45AEC4D303") {
        return "Super Mario 64 (Shindou)";
    }
    return fmt::format("another game or build, whose MD5 is {}", state.rom_md5);
}

std::string md5_of(std::span<const std::uint8_t> bytes) {
    boost::uuids::detail::md5 hash;
    hash.process_bytes(bytes.data(), bytes.size());
    boost::uuids::detail::md5::digest_type digest{};
    hash.get_digest(digest);
    std::string text;
    for (const auto part : digest) {
        text += fmt::format("{:0{}X}", part, 2 * sizeof part);
    }
    return text;
}

/// The console has just been powered on, so it holds the image's code.
void require_same_code(const GameConsole& console, const Savestate& state) {
    // Each pair is a segment's start, and the first thing in it that is no code for the CPU.
    constexpr std::array<std::array<Symbol, 2>, 2> segments{{
        {{{"_mainSegmentStart", 0x80246000, 0x80246000}, {"rspF3DBootStart", 0x8032B260, 0x8032A320}}},
        {{{"_engineSegmentStart", 0x80378800, 0x80378800}, {"identityMtx", 0x80385F90, 0x80385F90}}},
    }};
    const Build& build = console.build();
    std::vector<cpu::Address> differing;
    std::size_t compared = 0;
    for (const auto& [first, end] : segments) {
        const cpu::Address start = build.find(first).value_or(0);
        const std::size_t size = build.find(end).value_or(start) - start;
        if (!console.memory().contains(start, size)) {
            continue;
        }
        compared += size / 4;
        const auto ours = console.memory().bytes(start, size);
        const auto theirs = std::span(state.ram).subspan(start % state.ram.size(), size);
        for (u32 at = 0; at + 4 <= size; at += 4) {
            if (word_at(ours, at) != word_at(theirs, at)) {
                differing.push_back(start + at);
            }
        }
    }
    if (differing.empty()) {
        return;
    }
    const auto release = release_in(state);
    // A build with symbols may keep its variables anywhere, so a savestate of it need not look like a release.
    if (release ? release->country != build.country : differing.size() > compared / 2) {
        throw Error(fmt::format("it is of {}, and the ROM is {}", title_of_saved_game(state), build.title));
    }
    throw Error(
        fmt::format("the code in its RAM is not that of this {}: it differs in {}, from 0x{:08X} on. It is of a "
                    "hack, or of a game that was patched as it ran",
                    build.title, counted(differing.size(), "instruction"), differing.front()));
}

/// A savestate's game, with no cartridge.
class SavedGame {
public:
    explicit SavedGame(const Savestate& state) : name_(state.name), build_(release_in(state)) {
        if (!build_) {
            fail(fmt::format("a savestate of {}; lockstep reads those of Super Mario 64, US and Japanese",
                             title_of_saved_game(state)));
        }
        console_ = std::make_unique<GameConsole>(build_, state.ram);
        try {
            if (state.cpu) {
                finish_saved_frame(*console_, *state.cpu);
            }
        } catch (const Error& error) {
            unfinished_ = error.what();
            console_->load(workspace::console_ram.at, state.ram);
        }
    }

    [[noreturn]] void fail(std::string_view cause) const { throw Error(fmt::format("{}: {}", name_, cause)); }

    const cpu::Memory& memory() const { return console_->memory(); }
    const Build& build() const { return *build_; }
    GameRam ram() const { return {memory(), build()}; }

    MeshImport level() const {
        require_level();
        return blaming(*this, [&] {
            MeshImport made = world_in(memory(), build_);
            made.world.start = place_of_mario(memory(), build());
            made.world.about =
                fmt::format("The level in {}, a savestate of {}: {}", std::filesystem::path(name_).filename().string(),
                            build_->title, circumstances(memory(), build()));
            return made;
        });
    }

    void require_start() const {
        require_level();
        if (!unfinished_.empty()) {
            fail(
                fmt::format("it was saved within a frame that cannot be finished without the ROM ({}); --original "
                            "rom:FILE takes the start from the whole game",
                            unfinished_));
        }
    }

    Values start_in(const World& world, Conversion& made) const {
        const Fields& fields = find_game("sm64").fields;
        Values values = fields.initial_values();
        const StateView state(fields, values);
        ram().read_mario(values);
        const auto& terrain = world.as<port::World>();
        state["floor"] = same_surface(terrain, mario_state::floor, state["floor"]);
        state["ceil"] = same_surface(terrain, mario_state::ceil, state["ceil"]);
        state["wall"] = same_surface(terrain, mario_state::wall, state["wall"]);
        if (state["floor"] == port::no_surface && ram().of_mario<u32>(mario_state::floor) != 0) {
            made.warn(fmt::format("the world lacks the floor that Mario is over in {}", name_));
        }
        if (const port::Action action{wrap<u32>(state["action"])}; !port::is_modelled(action)) {
            made.warn(
                fmt::format("in {}, Mario's action is 0x{:08X}, which is outside the model", name_, state["action"]));
        }
        return values;
    }

private:
    void require_level() const {
        if (!is_in_level(memory(), build())) {
            fail(
                "no level is loaded: the game is in a menu, or between two levels. `lockstep run MOVIE --on rom:FILE` "
                "plays on from there");
        }
    }

    /// The world's surface with the corners of the one that Mario points to. It is most likely at the same place.
    Value same_surface(const port::World& world, std::uint32_t member, Value place) const {
        const GameRam game = ram();
        std::array<port::Vertex, 3> corners;
        cpu::Address at = game.of_mario<u32>(member) + surface::vertices;
        for (port::Vertex& corner : corners) {
            corner = {game.read<i16>(at), game.read<i16>(at + 2), game.read<i16>(at + 4)};
            at += 6;
        }
        const auto surfaces = world.surfaces();
        const auto is_same = [&](const port::Surface& surface) {
            return surface.vertices == corners && surface.kind != port::SurfaceKind::dropped;
        };
        if (as_unsigned(place) < surfaces.size() && is_same(surfaces[as_unsigned(place)])) {
            return place;
        }
        const auto found = std::ranges::find_if(surfaces, is_same);
        return found == surfaces.end() ? port::no_surface : found - surfaces.begin();
    }

    std::string name_;
    std::shared_ptr<const Build> build_;
    std::unique_ptr<GameConsole> console_;
    std::string unfinished_;  ///< Why the frame in progress is left as it was saved, if it is.
};

}  // namespace

std::string resume(GameConsole& console, const MovieSource& source, std::vector<std::string>* warnings) {
    const Savestate state = movies::savestate_of_movie(source.path, source.contents);
    const Build& build = console.build();
    try {
        require_same_code(console, state);
        if (!state.cpu) {
            throw Error("it holds RAM, but not the CPU's registers as Mupen saves them");
        }
        console.load(workspace::console_ram.at, state.ram);
        finish_saved_frame(console, *state.cpu);
    } catch (const Error& error) {
        throw Error(fmt::format("{}: the savestate cannot be resumed exactly: {}", state.name, error.what()));
    }
    // Mupen keeps the chip in a file of its own. The game's copy of it is what a reset would most likely find there.
    if (const auto saved_games = build.find({"gSaveBuffer", 0x80207700, 0x80207B00});
        saved_games && console.memory().contains(*saved_games, console.eeprom().size())) {
        std::ranges::copy(console.memory().bytes(*saved_games, console.eeprom().size()), console.eeprom().begin());
    }
    if (const std::string md5 = md5_of(build.rom); warnings != nullptr && md5 != state.rom_md5) {
        warnings->push_back(
            fmt::format("{} was saved with a ROM whose MD5 is {}, and this one's is {}. Their code is "
                        "the same, but their levels may not be",
                        state.name, state.rom_md5, md5));
    }
    return console.save();
}

FileDescription describe_savestate(const Savestate& state) {
    FileDescription description{.kind = "savestate", .facts = {{"format", "mupen64"}, {"rom_md5", state.rom_md5}}};
    if (!release_in(state)) {
        description.warnings.push_back(
            fmt::format("it is of {}, which lockstep cannot read", title_of_saved_game(state)));
        return description;
    }
    const SavedGame saved(state);
    const Game& game = find_game("sm64");
    description.game = game.name;
    description.facts.insert(description.facts.end(), {{"title", saved.build().title},
                                                       {"revision", saved.build().country == 'J' ? "Japanese" : "US"},
                                                       {"level", loaded_level_name(saved.memory(), saved.build())}});
    if (!is_in_level(saved.memory(), saved.build())) {
        description.warnings.emplace_back("no level is loaded: the game is in a menu, or between two levels");
        return description;
    }
    Values values = game.fields.initial_values();
    const StateView mario(game.fields, values);
    saved.ram().read_mario(values);
    const auto& actions = game.fields.at("action").names;
    const auto action = std::ranges::find(actions, mario["action"], &NamedValue::value);
    description.facts.push_back(
        {"action", action != actions.end() ? action->name : to_hex(Type::u32, mario["action"])});
    description.facts.push_back(
        {"position", fmt::format("{}, {}, {}", mario.real("x"), mario.real("y"), mario.real("z"))});
    description.counts = {
        {"global_timer", as_unsigned(mario["global_timer"])},
        {"triangles", blaming(saved, [&] { return saved.ram().level_surfaces().size(); }) / surface::size}};
    return description;
}

ImportedWorld saved_world(const Savestate& state) {
    MeshImport level = SavedGame(state).level();
    return {&find_game("sm64"), std::move(level.world), std::move(level.warnings)};
}

movies::SavedStart saved_start(const Savestate& state) {
    const auto saved = std::make_shared<const SavedGame>(state);
    saved->require_start();
    return {.path = state.name,
            .game = &find_game("sm64"),
            .camera_yaw = saved->ram().camera_yaw(),
            .level = [saved] { return saved->level(); },
            .state = [saved](const World& world, Conversion& made) { return saved->start_in(world, made); }};
}

}  // namespace lockstep::games::sm64
