// Turns what the user wrote after --on, --original or --port into something that runs.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "cpu/machine.hpp"
#include "model/game.hpp"

namespace lockstep {

class ProcessPool;

std::unique_ptr<Side> reference_side(const Game& game);

/// The level, where play begins in that scene. Unless the scene is empty, no file and no retail level holds it.
World in_scene(const Game& game, const World& world, const Scene& scene);

struct MachineCode {
    std::string name;
    std::shared_ptr<const Binding> binding;
    std::vector<std::string> notes;
    std::uint64_t budget = cpu::default_budget;
    std::string real_code;  ///< As Side::real_code.
};

std::unique_ptr<Side> machine_side(const Game& game, MachineCode code);

/// With the binding's code and data loaded.
std::unique_ptr<cpu::Machine> open_machine(const Binding& binding);

struct RecognisedRom {
    const Game* game;
    Rom rom;
};

/// Nothing if it is no game of ours. Throws Error, naming the file, if it is one but cannot be used.
std::optional<RecognisedRom> recognise_rom(const std::filesystem::path& path, std::string_view contents,
                                           std::span<const Game> games);

/// How long a port may take over one request.
inline constexpr std::chrono::seconds default_deadline{10};

/// The files that exist among the words of a side's name: a ROM, a library, a command's program or script.
std::vector<std::filesystem::path> files_named_by(std::string_view side_name);

struct WholeChoice {
    const Game* game;
    std::shared_ptr<const WholeProgram> program;
    std::string title;
};

/// A side as the user names it, which may serve several games. It may be shared between threads.
class SideChoice {
public:
    /// Throws Error for a name or a file that will not do.
    SideChoice(std::string name, std::span<const Game> games, std::uint64_t budget = cpu::default_budget,
               std::chrono::seconds deadline = default_deadline);

    const std::string& name() const { return name_; }
    std::span<const std::string> warnings() const;

    /// Null if it has nothing of this game.
    const Side* open(const Game& game) { return opened(game).side.get(); }
    /// Why it cannot run the routine; empty if it can.
    std::string lack(const Game& game, const Routine& routine);
    /// Throws Error with that reason.
    const Side& require(const Game& game, const Routine& routine);
    /// That of a ROM, or each game's stub. Throws Error if it has none.
    std::vector<WholeChoice> whole_programs() const;

private:
    struct Opened {
        std::unique_ptr<Side> side;
        std::string lack;  ///< Why there is none.
    };

    Opened make(const Game& game) const;
    const Opened& opened(const Game& game);

    std::string name_;
    std::span<const Game> games_;
    std::uint64_t budget_;
    std::optional<RecognisedRom> rom_;
    std::shared_ptr<ProcessPool> port_;
    std::mutex mutex_;
    std::map<const Game*, Opened> opened_;
};

}  // namespace lockstep
