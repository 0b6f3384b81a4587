#include "checkpoint.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/checksum.hpp"
#include "formats/file.hpp"

namespace lockstep::search {
namespace {

constexpr std::string_view signature = "lockstep checkpoint\n";
constexpr std::uint64_t version = 1;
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

Checkpoint::Checkpoint(const Problem& problem) : problem_(problem) {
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
    record.number(problem_.options.frames);
    record.number(effort.steps);
    record.number(effort.at_first_route);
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
    if (const std::uint64_t frames = record.number(); frames > problem_.options.frames) {
        throw Error(fmt::format("--frames was {}, and can only be raised", frames));
    }
}

Best Checkpoint::read_best(RecordReader& record) const {
    Best best;
    if (const std::string_view method = record.text(); !method.empty()) {
        best.method = parse_method(method);
    }
    Runner runner(problem_);
    for (std::uint64_t left = record.number(problem_.options.frames); left != 0; --left) {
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
        if (const std::uint64_t found = record.number(); found != version) {
            throw Error(fmt::format("a checkpoint of format {}, and this release reads format {}", found, version));
        }
        RecordReader::require(contents.ends_with(checksum(body)));
        check_question(record);
        effort.steps = record.number();
        effort.at_first_route = record.number();
        best = read_best(record);
        for (const auto& strategy : strategies) {
            strategy->load(record);
        }
        return true;
    });
}

}  // namespace lockstep::search
