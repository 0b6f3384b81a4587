#include "check/movie_test.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "diagnosis/frames.hpp"
#include "model/words.hpp"
#include "movie/movie_rows.hpp"
#include "test/trace_check.hpp"

namespace lockstep {
namespace {

/// An example holds a world, and the hints on it take many experiments.
constexpr std::size_t most_examples = 10;
/// A port that is far off may differ in another set of fields on nearly every frame.
constexpr std::size_t most_groups = 50;

std::size_t index_in(std::vector<std::string>& names, std::string_view name) {
    const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    if (index == names.size()) {
        names.emplace_back(name);
    }
    return index;
}

class MovieCheck {
public:
    MovieCheck(SideChoice& side, const Leniency& leniency, MovieTest& test)
        : choice_(side), leniency_(leniency), test_(test), run_(test.run) {}

    void check(MoviePlayback& movie, Range frames) {
        const Game& game = movie.game();
        leniency_.require_known({&game});
        const Side& side = choice_.require(game, game.frame());
        std::ranges::move(side.notes(), std::inserter(run_.notes, run_.notes.end()));
        const auto first = static_cast<std::size_t>(frames.low);
        const auto last = static_cast<std::size_t>(frames.high);
        test_.timelines.push_back({movie.name(), first, std::vector<Timeline::Frame>(last - first + 1)});
        first_difference_.reset();

        Judge judge(game.fields, leniency_, movie.name());
        MovieRows rows(movie, last, [&](const auto& frame) { note_outside(frame, frame.update.unmodelled); });
        const std::size_t close_before = test_.close;
        try {
            movie.expect_to_reach(last + 1);
            movie.seek(first);
            const auto player = side.player();
            while (const World* world = rows.next_world()) {
                follow(game, *world, rows, *player, judge);
            }
            if (!first_difference_) {
                run_.passes.emplace_back(movie.name());
            }
        } catch (const Error& error) {
            run_.errors.push_back(broken_case(movie.name(), error));
            if (const auto frame = rows.first_not_taken()) {
                run_.errors.back().message += fmt::format("\n  frame: {}", *frame);
            }
        }
        if (first_difference_) {
            run_.failures.push_back(*first_difference_);
        }
        run_.close += !first_difference_ && test_.close != close_before ? 1U : 0U;
        run_.allowances.add(judge.take_allowances());
        std::ranges::move(movie.warnings(), std::back_inserter(test_.warnings));
    }

    void finish() {
        std::ranges::stable_sort(groups_, std::greater(), [](const Group& group) { return group.fault.rows; });
        for (Group& group : groups_) {
            if (test_.examples.size() < most_examples) {
                add_hints(group);
                test_.examples.push_back(std::move(group.example));
            }
            run_.groups.push_back(std::move(group.fault));
        }
        const FrameCounts total = test_.total();
        run_.frames = total.exact;
        run_.outside = total.all_outside() - run_.rows_skipped - run_.allowances.all_lacking();
        if (total.differing == 0 && run_.errors.empty()) {
            run_.shortfall = shortfall();
        }
    }

private:
    struct Group {
        FaultGroup fault;
        Scenario example;
        std::size_t last_movie;
    };

    void follow(const Game& game, const World& world, MovieRows& rows, Player& player, Judge& judge) {
        try {
            player.enter(world);
        } catch (const Skipped& declined) {
            for (Row row; rows.next(row) && rows.next(row);) {
                note_declined(rows.take_frame(), declined.what());
            }
            return;
        }
        for (Lockstep loop(rows, player, judge); loop.next();) {
            if (loop.row().frame == 0) {
                continue;
            }
            const MovieRows::Frame frame = rows.take_frame();
            const bool was_let_pass = used_leniency(judge);
            if (loop.verdict() == Verdict::agree) {
                test_.close += was_let_pass ? 1 : 0;
                note(frame, Timeline::exact);
            } else if (loop.verdict() == Verdict::lacking) {
                note_outside(frame, MovieTest::lacking);
            } else if (loop.verdict() == Verdict::declined) {
                note_declined(frame, loop.reason());
            } else if (!frame.update.unmodelled.empty()) {
                note_outside(frame, frame.update.unmodelled);
            } else {
                note(frame, Timeline::differing);
                group(game, frame, loop.difference(game, world));
            }
        }
    }

    /// Since it was last asked.
    bool used_leniency(Judge& judge) {
        if (leniency_.tolerances.empty() && leniency_.deviations.empty()) {
            return false;
        }
        const Allowances allowed = judge.take_allowances();
        run_.allowances.add(allowed);
        return !allowed.exact();
    }

    void note(const MovieRows::Frame& frame, std::size_t verdict) {
        Timeline& timeline = test_.timelines.back();
        timeline.frames[frame.number - timeline.first_frame] = {
            static_cast<std::uint16_t>(index_in(test_.levels, frame.update.level)), static_cast<std::uint8_t>(verdict)};
    }

    void note_outside(const MovieRows::Frame& frame, std::string_view cause) {
        note(frame, Timeline::first_cause + index_in(test_.causes, cause));
    }

    void note_declined(const MovieRows::Frame& frame, const std::string& reason) {
        if (!frame.update.unmodelled.empty()) {
            return note_outside(frame, frame.update.unmodelled);
        }
        note_outside(frame, MovieTest::skipped);
        if (run_.rows_skipped++ == 0) {
            run_.skipped.push_back({test_.timelines.back().movie,
                                    fmt::format("only some frames, first frame {}: {}", frame.number, reason), true});
        }
    }

    void group(const Game& game, const MovieRows::Frame& frame, Difference difference) {
        const PlayerUpdate& update = frame.update;
        difference.frame = frame.number;
        difference.start = list_values(game.fields, update.before, update.before);
        FailedCase failed{test_.timelines.back().movie, std::move(difference)};
        if (!first_difference_) {
            first_difference_ = failed;
        }
        const auto find = [&](const std::vector<std::string>& fields) {
            return std::ranges::find(groups_, fields, [](const Group& one) { return one.fault.fields; });
        };
        std::vector<std::string> fields = failed.difference.names();
        if (find(fields) == groups_.end() && groups_.size() >= most_groups) {
            fields = {"other sets of fields"};
        }
        auto group = find(fields);
        if (group == groups_.end()) {
            const World world = in_scene(game, update.world, update.scene);
            groups_.push_back(
                {{std::move(fields), 0, 0, std::move(failed)}, {&game, "", world, update.before, {{1, update.input}}}});
            group = groups_.end() - 1;
        }
        ++group->fault.rows;
        group->fault.cases +=
            std::exchange(group->last_movie, test_.timelines.size()) != test_.timelines.size() ? 1U : 0U;
    }

    /// In experiments the reference stands in for the whole game, which cannot start from other states.
    void add_hints(Group& group) try {
        const Scenario& frame = group.example;
        const Game& game = *frame.game;
        const Side& side = choice_.require(game, game.frame());
        const auto reference = entered(game.reference_player(), frame.world);
        const auto player = entered(side.player(), frame.world);
        Judge judge(game.fields, leniency_, group.fault.example.path);
        Difference& difference = group.fault.example.difference;
        difference.set_path(side.name(), player->path(frame.start, {&frame.inputs[0].input, 1}));
        probe_frame(frame, {*reference, *player, judge}, difference);
    } catch (const Error&) {
        // A port that fails in an experiment must not cost the difference.
    }

    std::string shortfall() const {
        if (run_.frames == 0) {
            return test_.total().frames() == 0
                       ? "nothing was compared: the player is not updated on any of those frames"
                       : "nothing was compared: every frame was skipped, not ported or outside the model";
        }
        return leniency_.is_too_little(run_.frames, run_.rows_skipped)
                   ? fmt::format("{} compared, and {} skipped; {}", counted(run_.frames, "frame"),
                                 grouped(run_.rows_skipped), too_little_compared)
                   : "";
    }

    SideChoice& choice_;
    const Leniency& leniency_;
    MovieTest& test_;
    TestRun& run_;
    std::vector<Group> groups_;
    std::optional<FailedCase> first_difference_;  ///< In this movie.
};

void count_frame(FrameCounts& counts, std::uint8_t verdict, std::span<const std::string> causes) {
    if (verdict >= Timeline::first_cause) {
        ++counts.outside[causes[verdict - Timeline::first_cause]];
    }
    counts.exact += verdict == Timeline::exact ? 1 : 0;
    counts.differing += verdict == Timeline::differing ? 1 : 0;
}

}  // namespace

std::size_t FrameCounts::frames() const {
    std::size_t all = exact + differing;
    for (const auto& [cause, count] : outside) {
        all += count;
    }
    return all;
}

FrameCounts MovieTest::total() const {
    FrameCounts counts;
    for (const Timeline& timeline : timelines) {
        for (const Timeline::Frame& frame : timeline.frames) {
            count_frame(counts, frame.verdict, causes);
        }
    }
    return counts;
}

std::vector<FrameCounts> MovieTest::by_level() const {
    std::vector<FrameCounts> counts(levels.size());
    for (const Timeline& timeline : timelines) {
        for (const Timeline::Frame& frame : timeline.frames) {
            if (frame.verdict != Timeline::not_updated) {
                count_frame(counts[frame.level], frame.verdict, causes);
            }
        }
    }
    return counts;
}

MovieTest test_movies(std::vector<std::string> movies, Range frames, const SideChoice& original, SideChoice& side,
                      const MovieOptions& options, const Leniency& leniency) {
    const std::vector<WholeChoice> programs = original.whole_programs();
    const bool plays_demos = movies.empty();
    for (const WholeChoice& choice : plays_demos ? std::span(programs) : std::span<const WholeChoice>()) {
        for (const std::string& demo : choice.program->demos()) {
            movies.push_back(std::string(demo_prefix) + demo);
        }
    }
    if (movies.empty()) {
        throw Error(fmt::format("name a movie: lockstep plays no demo of {}", programs[0].title));
    }
    MovieTest test{.run = {.side = side.name(), .deviations = leniency.deviations}};
    MovieCheck check(side, leniency, test);
    for (const std::string& name : movies) {
        MoviePlayback movie(name, original, options);
        test.original = movie.title();
        check.check(movie, movie.frames_within(frames));
    }
    check.finish();
    return test;
}

}  // namespace lockstep
