// The commands that help in writing a port, a binding or a CPU.
#include <iostream>

#include <fmt/format.h>

#include "check/observe.hpp"
#include "commands.hpp"
#include "games/games.hpp"
#include "report/reports.hpp"
#include "sides/serve.hpp"

namespace lockstep::cli {

Status list_command(const Context& context) {
    std::string name;
    context.parse({{"target", "TARGET", "GAME or GAME/ROUTINE; GAME may be a binding file", &name}}, {Shared::json});
    BindingFiles drafts(BindingUse::draft);
    const Target target = name.empty() ? Target{} : parse_target(name, all_games(), drafts);
    context.out << (context.json ? report::list_json(all_games(), target) : report::list_text(all_games(), target));
    return Status::done;
}

Status disasm_command(const Context& context) {
    std::string name;
    std::string side_name = "stub";
    std::uint64_t seed = 1;
    context.parse({{"target", "TARGET", "GAME/ROUTINE, FILE.toml or FILE.toml/ROUTINE", &name, {.required = true}},
                   {"--on", "SIDE", "stub or rom:FILE. Default: stub, or a binding file's own code", &side_name},
                   seed_option(seed)},
                  {Shared::json});
    BindingFiles drafts(BindingUse::draft);
    const Target target = parse_target(name, all_games(), drafts);
    const Game& game = *target.game;
    if (target.routine == nullptr ? game.binding_file.empty() : target.routine->is_frame()) {
        throw Error(
            fmt::format("name one routine of {0}, other than frame; `lockstep list {0}` shows them", game.name));
    }
    const auto choice = context.side(side_name);
    std::vector<report::Disassembly> routines;
    for (const Routine& routine : target.routine != nullptr ? std::span(target.routine, 1) : std::span(game.routines)) {
        const Side& side = choice->require(game, routine);
        routines.push_back({&game, &routine, &side, observe(game, routine, side, seed)});
    }
    context.out << (context.json ? report::disasm_json(routines) : report::disasm_text(routines));
    return Status::done;
}

Status serve_command(const Context& context) {
    std::string side = "reference";
    context.parse({side_option("--on", side)}, {Shared::limits});
    serve(*context.side(side), all_games(), std::cin, context.out);
    return Status::done;
}

Status cpu_test_command(const Context& context) {
    std::string file;
    context.parse({file_argument("file", file, "JSON Lines, plain or gzipped")}, {Shared::json});
    const CpuTestResult result = run_cpu_vectors(file);
    context.out << (context.json ? report::cpu_test_json(result) : report::cpu_test_text(result));
    if (result.wrong == 0 && (result.exact == 0 || result.exact < result.refused)) {
        throw Error(file + (result.exact == 0 ? ": nothing was compared: every case was refused"
                                              : ": too little was compared: most cases were refused"));
    }
    return result.wrong == 0 ? Status::done : Status::differed;
}

}  // namespace lockstep::cli
