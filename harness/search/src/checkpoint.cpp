#include "checkpoint.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "formats/checksum.hpp"
#include "formats/file.hpp"

namespace lockstep::search {
namespace {

constexpr std::string_view signature = "lockstep checkpoint\n";
constexpr std::uint64_t version = 2;  ///< Format 1 has no inputs of given routes.
constexpr std::size_t checksum_size = 8;

std::string checksum(std::string_view bytes) {
    return fmt::format("{:08x}", crc_of(bytes_of(bytes)));
}

std::string without_spaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

}  // namespace

bool is_checkpoint(std::string_view contents) {
    return contents.starts_with(signature);
}

Checkpoint::Checkpoint(Problem& problem) : problem_(problem) {
    const Options& options = problem.options;
    const Scenario& scenario = problem.scenario;
    const std::filesystem::path& world = scenario.world.path;
    question_ = {
        {"the game", scenario.game->name},
        {"the world file's checksum", world.empty() ? "" : checksum(read_file(world))},
        {"--goal", options.goal.value_or("")},
        {"--maximize", options.maximize.value_or("")},
        {"--minimize", problem.objective.optimises() ? options.minimize.value_or("") : ""},
        {"--moves", problem.moves_text},
        {"--method", std::string(options.method ? name_of(*options.method) : "")},
        {"--shard", options.part.text()},
    };
    for (const Field& field : scenario.game->fields) {
        const std::string text = field.count == 1
                                     ? to_text(field.type, problem.start[field.slot])
                                     : checksum(fmt::to_string(fmt::join(field.in(std::span(problem.start)), ",")));
        question_.emplace_back("the starting " + field.name, text);
    }
}

void Checkpoint::save(const Best& best, const Effort& effort, Strategies strategies) const {
    RecordWriter record{std::string(signature)};
    record.number(version);
    record.number(question_.size());
    for (const auto& [name, value] : question_) {
        record.text(name);
        record.text(value);
    }
    record.number(problem_.longest_route);
    record.number(effort.steps);
    record.number(effort.at_first_route);
    const Moves& moves = problem_.moves;
    record.number(moves.size() - moves.choices());
    for (auto id = static_cast<MoveId>(moves.choices()); id < moves.size(); ++id) {
        record.number(moves[id].input.buttons);
        for (const Field& axis : problem_.scenario.game->axes) {
            for (const std::int32_t value : std::span(moves[id].input.axes).subspan(axis.slot, axis.count)) {
                record.number(static_cast<std::uint64_t>(value - axis.limits().low));
            }
        }
    }
    record.text(best.method ? name_of(*best.method) : "");
    record.number(best.route.size());
    for (const MoveId move : best.route) {
        record.number(move);
    }
    for (const auto& strategy : strategies) {
        strategy->save(record);
    }
    record.bytes += checksum(record.bytes);
    write_file(problem_.options.checkpoint, record.bytes);
}

void Checkpoint::check_question(RecordReader& record) const {
    for (std::uint64_t left = record.number(); left != 0; --left) {
        const std::string_view name = record.text();
        const std::string then(record.text());
        const auto now = std::ranges::find_if(question_, [&](const auto& item) { return item.first == name; });
        if (now == question_.end() || without_spaces(now->second) != without_spaces(then)) {
            throw Error(fmt::format("it is of another search: {} was {}", name,
                                    then.empty() ? "not given" : fmt::format("\"{}\"", then)));
        }
    }
    if (const std::uint64_t frames = record.number(); frames > problem_.longest_route) {
        throw Error(fmt::format("--frames was {}, and can only be raised", frames));
    }
}

void Checkpoint::read_given_inputs(RecordReader& record) const {
    const Game& game = *problem_.scenario.game;
    for (std::uint64_t left = record.number(); left != 0; --left) {
        Input input{static_cast<std::uint32_t>(record.number((std::uint64_t{1} << game.buttons.size()) - 1))};
        for (const Field& axis : game.axes) {
            const Range limits = axis.limits();
            for (std::size_t i = 0; i < axis.count; ++i) {
                const std::uint64_t above = record.number(static_cast<std::uint64_t>(limits.high - limits.low));
                input.axes.at(axis.slot + i) = static_cast<std::int32_t>(limits.low + static_cast<Value>(above));
            }
        }
        const std::size_t next = problem_.moves.size();
        RecordReader::require(problem_.moves.id_of(input) == next);
    }
}

Best Checkpoint::read_best(RecordReader& record) const {
    Best best;
    if (const std::string_view method = record.text(); !method.empty()) {
        best.method = parse_method(method);
    }
    Runner runner(problem_);
    for (std::uint64_t left = record.number(problem_.longest_route); left != 0; --left) {
        best.route.push_back(static_cast<MoveId>(record.number(problem_.moves.size() - 1)));
        const Played played = runner.play(best.route.back());
        RecordReader::require(played == Played::goes_on || (played == Played::ended && left == 1));
    }
    best.standing = {runner.cost(), best.route.size()};
    return best;
}

bool Checkpoint::load(Best& best, Effort& effort, Strategies strategies) const {
    const std::string& path = problem_.options.checkpoint;
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
        return false;
    }
    const std::string contents = read_file(path, std::max<std::uintmax_t>(largest_file, problem_.options.memory));
    return for_option(path, [&] {
        if (!is_checkpoint(contents)) {
            throw Error("not a checkpoint of a search, so it is left as it is");
        }
        const std::string_view body = std::string_view(contents).substr(0, contents.size() - checksum_size);
        RecordReader record(std::string_view(contents).substr(signature.size()));
        const std::uint64_t format = record.number();
        if (format == 0 || format > version) {
            throw Error(fmt::format("a checkpoint of format {}, and this release reads up to {}", format, version));
        }
        RecordReader::require(contents.ends_with(checksum(body)));
        check_question(record);
        effort.steps = record.number();
        effort.at_first_route = record.number();
        if (format >= 2) {
            read_given_inputs(record);
        }
        best = read_best(record);
        for (const auto& strategy : strategies) {
            strategy->load(record);
        }
        return true;
    });
}

}  // namespace lockstep::search
