// A search on disk. It holds moves and no states, so it does not depend on how a release or a host lays those out.
#include <fmt/ranges.h>

#include "formats/file.hpp"
#include "formats/world_file.hpp"
#include "strategy.hpp"

namespace lockstep::search {
namespace {

constexpr std::chrono::minutes between_checkpoints(5);

void write_input(RecordWriter& record, const Game& game, const Input& input) {
    record.number(input.buttons);
    for (std::size_t slot = 0; slot < game.axes.slots(); ++slot) {
        record.number(static_cast<std::uint64_t>(input.axes.at(slot) - game.axes.owner_of(slot).limits().low));
    }
}

Input read_input(RecordReader& record, const Game& game) {
    Input input{static_cast<std::uint32_t>(record.number((std::uint64_t{1} << game.buttons.size()) - 1))};
    for (std::size_t slot = 0; slot < game.axes.slots(); ++slot) {
        const auto [low, high] = game.axes.owner_of(slot).limits();
        const std::uint64_t above = record.number(static_cast<std::uint64_t>(high - low));
        input.axes.at(slot) = static_cast<std::int32_t>(low + static_cast<Value>(above));
    }
    return input;
}

Best read_best(RecordReader& record, const Problem& problem) {
    Best best;
    if (const std::string_view method = record.text(); !method.empty()) {
        best.method = parse_method(method);
    }
    Runner runner(problem);
    for (std::uint64_t left = record.number(problem.longest_route); left != 0; --left) {
        best.route.push_back(static_cast<MoveId>(record.number(problem.moves.size() - 1)));
        const Played played = runner.play(best.route.back());
        RecordReader::require(played == Played::goes_on || (played == Played::ended && left == 1));
    }
    best.rank = {runner.cost(), best.route.size()};
    return best;
}

std::string world_checksum(const Scenario& scenario) {
    const World& world = scenario.world;
    if (!world.data) {
        return "";
    }
    return checksum_text(world.path.empty() ? world_text(*scenario.game, world) : read_file(world.path));
}

}  // namespace

Checkpoint checkpoint_of(const Problem& problem) {
    const Options& options = problem.options;
    const Scenario& scenario = problem.scenario;
    Checkpoint::Question question{
        {"the game", scenario.game->name},
        {"the world file's checksum", world_checksum(scenario)},
        {"--goal", options.goal.value_or("")},
        {"--maximize", options.maximize.value_or("")},
        {"--minimize", problem.objective.optimises() ? options.minimize.value_or("") : ""},
        {"--moves", problem.moves_text},
        {"--method", std::string(options.method ? name_of(*options.method) : "")},
        {"--shard", options.part.text()},
    };
    for (const Field& field : scenario.game->fields) {
        const std::string text =
            field.count == 1 ? to_text(field.type, problem.start[field.slot])
                             : checksum_text(fmt::to_string(fmt::join(field.in(std::span(problem.start)), ",")));
        question.emplace_back("the starting " + field.name, text);
    }
    return {options.checkpoint, std::move(question), between_checkpoints};
}

void Shared::save(RecordWriter& record) const {
    record.number(problem.longest_route);
    record.number(steps);
    record.number(steps_to_first_route);
    const Moves& moves = problem.moves;
    record.number(moves.size() - moves.choices());
    for (auto id = static_cast<MoveId>(moves.choices()); id < moves.size(); ++id) {
        write_input(record, *problem.scenario.game, moves[id].input);
    }
    record.text(best.method ? name_of(*best.method) : "");
    record.number(best.route.size());
    for (const MoveId move : best.route) {
        record.number(move);
    }
}

void Shared::load(RecordReader& record, int format) {
    if (const std::uint64_t frames = record.number(); frames > problem.longest_route) {
        throw Error(fmt::format("--frames was {}, and can only be raised", frames));
    }
    steps = record.number();
    steps_to_first_route = record.number();
    for (std::uint64_t given_inputs = format >= 2 ? record.number() : 0; given_inputs != 0; --given_inputs) {
        const std::size_t next = problem.moves.size();
        RecordReader::require(problem.moves.id_of(read_input(record, *problem.scenario.game)) == next);
    }
    best = read_best(record, problem);
}

}  // namespace lockstep::search
