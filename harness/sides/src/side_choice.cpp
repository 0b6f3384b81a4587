#include <algorithm>

#include <fmt/ranges.h>

#include "formats/file.hpp"
#include "formats/packed_file.hpp"
#include "port/port_side.hpp"
#include "sides/sides.hpp"

namespace lockstep {
namespace {

constexpr std::string_view rom_prefix = "rom:";

class ReferenceSide final : public Side {
public:
    explicit ReferenceSide(const Game& game) : game_(game) {}

    std::string name() const override { return "reference"; }
    bool has(const Routine& /*routine*/) const override { return true; }
    bool is_reference() const override { return true; }
    std::unique_ptr<Caller> caller(const Routine& routine) const override { return routine.reference(game_, routine); }
    std::unique_ptr<Player> player() const override { return game_.reference_player(); }

private:
    const Game& game_;
};

RecognisedRom require_rom(const std::filesystem::path& path, std::span<const Game> games) {
    const std::string contents = read_file(path);
    if (auto found = recognise_rom(path, contents, games)) {
        return std::move(*found);
    }
    if (is_packed(contents)) {
        throw Error(
            fmt::format("{}: {}, with no ROM that lockstep knows", path.string(), describe_archive(path, contents)));
    }
    std::vector<std::string_view> titles;
    for (const Game& game : games) {
        if (game.recognise) {
            titles.emplace_back(game.title);
        }
    }
    throw Error(fmt::format("{}: not a ROM that lockstep knows: its {} bytes have the header and code of none of: {}",
                            path.string(), contents.size(), fmt::join(titles, ", ")));
}

std::vector<std::string> notes_on(const Rom& rom) {
    std::vector<std::string> notes{rom.title + (rom.unmodified ? ", unmodified" : ", not known to be unmodified")};
    if (!rom.binding->stubbed_out.empty()) {
        notes.push_back(fmt::format("stubbed out: {}", fmt::join(rom.binding->stubbed_out, ", ")));
    }
    if (rom.binding->recompiled) {
        notes.emplace_back("compiled otherwise than the release, so no huge, tiny or NaN floats are generated for it");
    }
    return notes;
}

std::optional<RecognisedRom> recognise_unpacked(const std::string& name, std::string_view contents,
                                                std::span<const Game> games) try {
    for (const Game& game : games) {
        if (auto rom = game.recognise ? game.recognise(bytes_of(contents)) : std::nullopt) {
            return RecognisedRom{&game, std::move(*rom)};
        }
    }
    return std::nullopt;
} catch (const Error& error) {
    throw Error(fmt::format("{}: {}", name, error.what()));
}

}  // namespace

std::unique_ptr<Side> reference_side(const Game& game) {
    return std::make_unique<ReferenceSide>(game);
}

World in_scene(const Game& game, const World& world, const Scene& scene) {
    return scene.data ? World{{game.with_scene(world, scene).data}, world.about} : world;
}

std::optional<RecognisedRom> recognise_rom(const std::filesystem::path& path, std::string_view contents,
                                           std::span<const Game> games) {
    if (!is_packed(contents)) {
        return recognise_unpacked(path, contents, games);
    }
    std::optional<RecognisedRom> found;
    const auto is_rom = [&](const PackedFile& file) {
        auto rom = recognise_unpacked(file.name, file.contents, games);
        return rom && (found = std::move(rom));
    };
    return file_inside(path, contents, is_rom) ? found : std::nullopt;
}

std::vector<std::filesystem::path> files_named_by(std::string_view side_name) {
    std::vector<std::string> words = words_of_port(side_name);
    if (side_name.starts_with(rom_prefix)) {
        words.emplace_back(side_name.substr(rom_prefix.size()));
    }
    std::erase_if(words, [](const std::string& word) {
        std::error_code absent;
        return !std::filesystem::is_regular_file(word, absent);
    });
    return {words.begin(), words.end()};
}

SideChoice::SideChoice(std::string name, std::span<const Game> games, std::uint64_t budget,
                       std::chrono::seconds deadline)
    : name_(std::move(name)), games_(games), budget_(budget) {
    if (name_.starts_with(rom_prefix) && name_ != rom_prefix) {
        rom_ = require_rom(name_.substr(rom_prefix.size()), games);
    } else if (!words_of_port(name_).empty()) {
        port_ = process_pool(name_, deadline);
    } else if (name_ != "reference" && name_ != "stub") {
        throw Error(unknown_name("side", name_, {"reference", "stub", "rom:FILE", "exec:COMMAND", "lib:FILE"}));
    }
    std::ranges::for_each(files_named_by(name_), note_input);
}

std::span<const std::string> SideChoice::warnings() const {
    return rom_ ? std::span(rom_->rom.warnings) : std::span<const std::string>();
}

SideChoice::Opened SideChoice::make(const Game& game) const try {
    if (port_) {
        return {port_side(game, port_)};
    }
    if (rom_ && rom_->game != &game) {
        return {.lack = fmt::format("{} is {}", name_, rom_->rom.title)};
    }
    if (rom_ && !rom_->rom.binding) {
        return {.lack =
                    fmt::format("{} is {}, which lockstep can only play whole, under a movie", name_, rom_->rom.title)};
    }
    if (rom_) {
        const std::vector<std::string> notes = notes_on(rom_->rom);
        return {machine_side(game, {name_, rom_->rom.binding, notes, budget_, notes.front()})};
    }
    if (const std::string file = game.binding_file.filename(); !file.empty()) {
        return {machine_side(game, {file, game.stub(), {game.follows}, budget_, "the code of " + file})};
    }
    if (name_ == "reference") {
        return {reference_side(game)};
    }
    return game.stub ? Opened{machine_side(game, {name_, game.stub(), {}, budget_})}
                     : Opened{.lack = "the game has no machine code"};
} catch (const Skipped& declined) {
    return {.lack = declined.what()};
}

std::vector<WholeChoice> SideChoice::whole_programs() const {
    if (rom_ && !rom_->rom.whole) {
        throw Error(fmt::format("{} holds routines of {}, but not the whole game as lockstep can play it", name_,
                                rom_->rom.title));
    }
    if (rom_) {
        return {{rom_->game, rom_->rom.whole, rom_->rom.title}};
    }
    std::vector<WholeChoice> stubs;
    for (const Game& game : games_) {
        if (name_ == "stub" && game.whole_stub) {
            stubs.push_back({&game, game.whole_stub(), "the stub of " + game.title});
        }
    }
    if (stubs.empty()) {
        throw Error(fmt::format("a movie needs the whole game, which {} is not; give your copy as rom:FILE", name_));
    }
    return stubs;
}

const SideChoice::Opened& SideChoice::opened(const Game& game) {
    if (const std::scoped_lock lock(mutex_); opened_.contains(&game)) {
        return opened_.at(&game);
    }
    // Threads that come at once each start a port's process, which each would need anyway. The first side is kept.
    Opened made = make(game);
    const std::scoped_lock lock(mutex_);
    return opened_.try_emplace(&game, std::move(made)).first->second;
}

std::string SideChoice::lack(const Game& game, const Routine& routine) {
    const auto& [side, why_not] = opened(game);
    return !side || side->has(routine) ? why_not : fmt::format("{} has no such routine", name_);
}

const Side& SideChoice::require(const Game& game, const Routine& routine) {
    if (const std::string reason = lack(game, routine); !reason.empty()) {
        throw Error(fmt::format("cannot run {}/{} on {}: {}", game.name, routine.name, name_, reason));
    }
    return *open(game);
}

}  // namespace lockstep
