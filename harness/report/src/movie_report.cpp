#include <algorithm>

#include "wording.hpp"

namespace lockstep::report {
namespace {

std::string share_text(std::size_t part, std::size_t whole) {
    // Rounded down, so that 100.0% means all.
    const std::size_t thousandths = whole == 0 ? 0 : 1000 * part / whole;
    return fmt::format("{}.{}%", thousandths / 10, thousandths % 10);
}

Json counts_json(const FrameCounts& counts) {
    Json outside = Json::object();
    for (const auto& [cause, count] : counts.outside) {
        outside[cause] = count;
    }
    return {
        {"frames", counts.frames()}, {"exact", counts.exact}, {"differing", counts.differing}, {"outside", outside}};
}

/// The largest first.
std::vector<std::pair<std::string, std::size_t>> ranked_causes(const FrameCounts& counts) {
    std::vector<std::pair<std::string, std::size_t>> causes(counts.outside.begin(), counts.outside.end());
    std::ranges::stable_sort(causes, std::greater(), [](const auto& cause) { return cause.second; });
    return causes;
}

}  // namespace

Rows level_rows(const MovieTest& test) {
    Rows rows{{"level", "frames", "exact", "differing", "outside", "mostly for"}};
    for (const FrameCounts& counts : test.by_level()) {
        const auto causes = ranked_causes(counts);
        rows.push_back({test.levels[rows.size() - 1], grouped(counts.frames()), grouped(counts.exact),
                        grouped(counts.differing), grouped(counts.all_outside()),
                        causes.empty() ? "" : causes[0].first});
    }
    return rows;
}

Rows cause_rows(const MovieTest& test) {
    const FrameCounts total = test.total();
    Rows rows{{"outside the model", "frames", "share"}};
    for (const auto& [cause, count] : ranked_causes(total)) {
        rows.push_back({cause, grouped(count), share_text(count, total.frames())});
    }
    return rows;
}

std::string movie_summary(const MovieTest& test) {
    const FrameCounts total = test.total();
    const auto cutscenes = total.outside.find("cutscene");
    const std::uint64_t lacking = test.run.allowances.all_lacking();
    const std::size_t in_play = total.frames() - (cutscenes == total.outside.end() ? 0 : cutscenes->second);
    return fmt::format("{} of {} on {}: {} {} ({}{}), {} differing, {} outside the model{}",
                       counted(total.frames(), "frame"), test.original, test.run.side, grouped(total.exact),
                       test.run.allowances.exact() ? "exact" : "exact or close", share_text(total.exact, in_play),
                       in_play == total.frames() ? "" : fmt::format(" of the {} outside cutscenes", grouped(in_play)),
                       grouped(total.differing), grouped(total.all_outside() - lacking),
                       lacking == 0 ? "" : fmt::format(", {} not ported", grouped(lacking)));
}

std::string movie_text(const MovieTest& test) {
    const TestRun& run = test.run;
    std::string text = groups_text(run);
    if (!test.levels.empty()) {
        text += table(level_rows(test), "<>>>><") + '\n';
    }
    if (!test.causes.empty()) {
        text += table(cause_rows(test), "<>>") + '\n';
    }
    text += remarks_text(run);
    if (!run.groups.empty()) {
        text += "To keep a frame as a test: lockstep import MOVIE --original rom:FILE --frames N..N -o case.json\n";
    }
    return printable(text + one_line(movie_summary(test)) + '\n');
}

std::string movie_json(const MovieTest& test) {
    Json levels = Json::array();
    for (const FrameCounts& counts : test.by_level()) {
        Json level{{"level", test.levels[levels.size()]}};
        level.update(counts_json(counts));
        levels.push_back(std::move(level));
    }
    Json json = test_members(test.run);
    json["original"] = test.original;
    json["movie"] = counts_json(test.total());
    json["movie"]["close"] = test.close;
    json["levels"] = std::move(levels);
    json["warnings"] = test.warnings;
    return json_report(json);
}

}  // namespace lockstep::report
