// The page of `lockstep test MOVIE`. Its timeline has a fixed number of slices, however long the movie is.
#include "report/movie_page.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "page/page.hpp"

namespace lockstep::report {
namespace {

constexpr std::size_t slices_of_a_movie = 400;
constexpr std::size_t slices_of_a_level = 160;
constexpr std::size_t most_strips = 200;

/// Each is its first and last frames, the level of the first, and then pairs of a verdict and a count.
/// `frames` are indexes into the timeline.
Json slices_json(const Timeline& timeline, std::span<const std::uint32_t> frames, std::size_t most) {
    const std::size_t count = std::min(frames.size(), most);
    Json slices = Json::array();
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t begin = frames.size() * index / count;
        const auto own = frames.subspan(begin, frames.size() * (index + 1) / count - begin);
        std::map<std::size_t, std::size_t> verdicts;
        for (const std::uint32_t frame : own) {
            ++verdicts[timeline.frames[frame].verdict];
        }
        Json slice{timeline.first_frame + own.front(), timeline.first_frame + own.back(),
                   timeline.frames[own.front()].level};
        for (const auto& [verdict, times] : verdicts) {
            slice.push_back(verdict);
            slice.push_back(times);
        }
        slices.push_back(std::move(slice));
    }
    return slices;
}

/// A strip for each movie, and under it one for each of its levels.
Json timeline_json(const MovieTest& test) {
    Json strips = Json::array();
    std::size_t left_out = 0;
    for (const Timeline& timeline : test.timelines) {
        const auto add_strip = [&](std::string_view title, std::span<const std::uint32_t> frames, bool is_movie) {
            if (strips.size() == most_strips) {
                ++left_out;
            } else if (!frames.empty()) {
                strips.push_back(
                    {{"title", shown(title)},
                     {"isMovie", is_movie},
                     {"slices", slices_json(timeline, frames, is_movie ? slices_of_a_movie : slices_of_a_level)}});
            }
        };
        std::vector<std::uint32_t> updated;
        std::map<std::size_t, std::vector<std::uint32_t>> by_level;
        for (std::uint32_t frame = 0; frame < timeline.frames.size(); ++frame) {
            if (timeline.frames[frame].verdict != Timeline::not_updated) {
                updated.push_back(frame);
                by_level[timeline.frames[frame].level].push_back(frame);
            }
        }
        add_strip(timeline.movie, updated, true);
        for (const auto& [level, frames] : by_level) {
            if (by_level.size() > 1) {
                add_strip(test.levels[level], frames, false);
            }
        }
    }
    if (strips.empty()) {
        return {};
    }
    const FrameCounts total = test.total();
    // By Timeline::Frame::verdict.
    Json verdicts{nullptr, Json::array({test.run.allowances.exact() ? "exact" : "exact or close", total.exact}),
                  Json::array({"differing", total.differing})};
    for (const std::string& cause : test.causes) {
        verdicts.push_back(Json::array({shown(cause), total.outside.at(cause)}));
    }
    return {{"verdicts", std::move(verdicts)},
            {"levels", all_shown(test.levels)},
            {"strips", std::move(strips)},
            {"leftOut", left_out}};
}

/// The first frame of each group of differences, in the order of the movie.
void add_movie_cases(Page& page, const MovieTest& test, MovieFilmer& filmer, const Leniency& leniency) {
    const std::vector<FaultGroup>& groups = test.run.groups;
    std::vector<std::size_t> order(groups.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::sort(order, {}, [&](std::size_t index) {
        return std::pair(groups[index].example.path, groups[index].example.difference.frame);
    });
    for (const std::size_t index : order) {
        const FailedCase& failed = groups[index].example;
        Case one = case_of(failed.path.string(), failed.difference, "game", test.run.side);
        one.sides[0] = "game";
        one.fields[0][2] = one.sides[0];
        one.mark_label = fmt::format("group {}", index + 1);
        one.brief = fmt::format("{}, {}", one.mark_label, one.brief);
        one.heading = fmt::format("Frame {}, the first of {} in {}", one.mark.value_or(0), grouped(groups[index].rows),
                                  one.mark_label);
        if (index < test.examples.size()) {
            one.try_filming([&] { return filmer.film(failed, test.examples[index]); });
        } else {
            one.no_film =
                fmt::format("Only the {} largest groups are drawn. Narrow the test with --frames to see this one.",
                            test.examples.size());
        }
        page.add(one, leniency);
    }
}

}  // namespace

std::string movie_page(const MovieTest& test, MovieFilmer& filmer, const Leniency& leniency) {
    const TestRun& run = test.run;
    Page page = open_page("test", !run.failures.empty(), run.allowances, run.obstacles(), movie_summary(test));
    page.fact("Oracle", test.original + ", played whole");
    page.fact("Port", run.side + ", restarted from the real state on each frame");
    page.timeline(timeline_json(test));
    add_movie_cases(page, test, filmer, leniency);

    page.table("Frames that differ, in groups", group_rows(run), ">>><");
    page.table("By level", level_rows(test), "<>>>><");
    page.table("Outside the model, by cause", cause_rows(test), "<>>");
    page.list("Warnings", test.warnings);
    add_remarks(page, run);
    return page.html();
}

}  // namespace lockstep::report
