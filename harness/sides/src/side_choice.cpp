#include <algorithm>

#include <fmt/ranges.h>

#include "formats/file.hpp"
#include "formats/packed_file.hpp"
#include "library/library_side.hpp"
#include "port_process.hpp"
#include "sides/sides.hpp"

namespace lockstep {
namespace {

constexpr std::string_view rom_prefix = "rom:";
constexpr std::string_view exec_prefix = "exec:";
constexpr std::string_view lib_prefix = "lib:";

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

bool is_port(std::string_view side_name) {
    return side_name.starts_with(exec_prefix) || side_name.starts_with(lib_prefix);
}

std::vector<std::filesystem::path> files_named_by(std::string_view side_name) {
    std::vector<std::string> words;
    if (side_name.starts_with(exec_prefix)) {
        words = split_command(side_name.substr(exec_prefix.size()));
    } else if (side_name.starts_with(rom_prefix) || side_name.starts_with(lib_prefix)) {
        words.emplace_back(side_name.substr(side_name.find(':') + 1));
    }
    std::erase_if(words, [](const std::string& word) {
        std::error_code absent;
        return !std::filesystem::is_regular_file(word, absent);
    });
    return {words.begin(), words.end()};
}

SideChoice::SideChoice(std::string name, std::span<const Game> games, std::uint64_t budget,
                       std::chrono::seconds deadline)
    : name_(std::move(name)), budget_(budget), deadline_(deadline) {
    if (name_.starts_with(rom_prefix) && name_ != rom_prefix) {
        rom_ = require_rom(name_.substr(rom_prefix.size()), games);
    } else if (name_ != "reference" && name_ != "stub" && !name_.starts_with(exec_prefix) &&
               (!name_.starts_with(lib_prefix) || name_ == lib_prefix)) {
        throw Error(unknown_name("side", name_, {"reference", "stub", "rom:FILE", "exec:COMMAND", "lib:FILE"}));
    }
    std::ranges::for_each(files_named_by(name_), note_input);
}

std::span<const std::string> SideChoice::warnings() const {
    return rom_ ? std::span(rom_->rom.warnings) : std::span<const std::string>();
}

std::unique_ptr<Side> SideChoice::make(const Game& game) {
    if (name_.starts_with(exec_prefix)) {
        return exec_side(game, name_.substr(exec_prefix.size()), deadline_);
    }
    if (name_.starts_with(lib_prefix)) {
        return library_side(game, name_.substr(lib_prefix.size()), deadline_);
    }
    if (rom_) {
        return rom_->game == &game ? machine_side(game, {name_, rom_->rom.binding, notes_on(rom_->rom), budget_,
                                                         notes_on(rom_->rom).front()})
                                   : nullptr;
    }
    if (!game.binding_file.empty() && (name_ == "stub" || name_ == "reference")) {
        return machine_side(game, {game.binding_file.filename().string(),
                                   game.stub(),
                                   {game.follows},
                                   budget_,
                                   "the code of " + game.binding_file.filename().string()});
    }
    if (name_ == "stub") {
        return game.stub ? machine_side(game, {name_, game.stub(), {}, budget_}) : nullptr;
    }
    return reference_side(game);
}

const Side* SideChoice::open(const Game& game) {
    const std::scoped_lock lock(mutex_);
    if (!opened_.contains(&game)) {
        try {
            opened_.emplace(&game, make(game));
        } catch (const Skipped& declined) {
            opened_.emplace(&game, nullptr);
            declined_.emplace(&game, declined.what());
        }
    }
    return opened_.at(&game).get();
}

std::string SideChoice::lack(const Game& game, const Routine& routine) {
    if (const Side* side = open(game)) {
        return side->has(routine) ? "" : fmt::format("{} has no such routine", name_);
    }
    if (const std::scoped_lock lock(mutex_); declined_.contains(&game)) {
        return declined_.at(&game);
    }
    return rom_ ? fmt::format("{} is {}", name_, rom_->rom.title) : "the game has no machine code";
}

const Side& SideChoice::require(const Game& game, const Routine& routine) {
    if (const std::string reason = lack(game, routine); !reason.empty()) {
        throw Error(fmt::format("cannot run {}/{} on {}: {}", game.name, routine.name, name_, reason));
    }
    return *open(game);
}

}  // namespace lockstep
