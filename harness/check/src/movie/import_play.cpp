#include <algorithm>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "check/movie_conversion.hpp"
#include "formats/case_files.hpp"
#include "formats/trace_file.hpp"
#include "model/words.hpp"
#include "movie/movie_rows.hpp"

namespace lockstep {
namespace {

using Settings = decltype(Circumstances::set);

/// Collects the updates of one level.
class PlayRecorder {
public:
    PlayRecorder(const Game& game, const PlayerUpdate& first)
        : game_(game),
          level_(first.world),
          scene_(first.scene),
          scenario_{.game = &game, .world = in_scene(game, first.world, first.scene), .start = first.before},
          reference_(entered(game.reference_player(), first.world)),
          last_(first.before) {
        scenario_.world.about = first.level + ", as the game had loaded it";
        scenario_.world.path.clear();
        // The hidden fields let a side start again after a frame that is outside the model.
        const std::vector<std::size_t> shown = game.columns(scenario_.world);
        columns_ = game.fields.slots_where([&](std::size_t slot) {
            return game.fields.owner_of(slot).role == Role::hidden || std::ranges::binary_search(shown, slot);
        });
        rows_.push_back(first.before);
    }

    bool is_of_this_level(const PlayerUpdate& update) const { return update.world.data == level_.data; }

    void add(std::size_t frame, PlayerUpdate update) {
        std::string_view outside;
        if (!update.comparable || !reference_is_exact(*reference_, update)) {
            outside = update.unmodelled;
            (outside.empty() ? differing_ : outside_).push_back(frame);
            causes_.emplace(outside);
        }
        const bool changes = std::exchange(scene_, update.scene).data != update.scene.data;
        scenario_.append(update.input,
                         {changes ? scene_ : Scene(), outside.empty() ? settings_for(update.before) : Settings(),
                          std::string(outside)});
        rows_.push_back(last_ = std::move(update.after.state));
        has_ended_ = !update.after.outcome.goes_on();
        if (rows_.size() * last_.size() * sizeof(Value) > most_held) {
            throw Error(fmt::format("with frame {}, the trace would be too long to import; take fewer frames", frame));
        }
    }

    /// The last frame took an exit that ends a scenario.
    bool has_ended() const { return has_ended_; }

    Conversion finish(const std::filesystem::path& output, const std::string& about, const std::string& real_code) {
        scenario_.about = about;
        const std::vector<std::size_t> columns = outside_.empty() ? game_.columns(scenario_.world) : columns_;
        std::string trace = trace_header(game_.fields, columns);
        for (std::size_t row = 0; row < rows_.size(); ++row) {
            trace += trace_row(game_.fields, columns, row, rows_[row]);
        }
        Conversion made{case_files(scenario_, output, {std::move(trace), real_code})};
        causes_.erase("");
        if (!outside_.empty()) {
            made.warn(fmt::format("the game does what the model lacks ({}) on {}; `test` passes over those",
                                  fmt::join(causes_, ", "), listed(outside_, "frame", 3)));
        }
        if (!differing_.empty()) {
            made.warn("the reference differs from the game on " + listed(differing_, "frame", 3));
        }
        made.notes.push_back(fmt::format("wrote {}, {} of {}, with its world and the real trace", output.string(),
                                         counted(scenario_.frames(), "frame"), game_.name));
        return made;
    }

private:
    static constexpr std::size_t most_held = 128 * mebibyte;

    /// What has changed since the last update, as the timers do in a pause.
    Settings settings_for(std::span<const Value> before) const {
        Settings settings;
        for (const Field& field : game_.fields) {
            if (field.role == Role::derived || std::ranges::equal(field.in(before), field.in(std::span(last_)))) {
                continue;
            }
            for (std::size_t slot = field.slot; slot < field.slot + field.count; ++slot) {
                settings.emplace_back(slot, before[slot]);
            }
        }
        return settings;
    }

    const Game& game_;
    World level_;
    Scene scene_;
    Scenario scenario_;
    std::unique_ptr<Player> reference_;
    std::vector<std::size_t> columns_;
    Values last_;
    std::vector<Values> rows_;
    std::vector<std::size_t> outside_;
    std::vector<std::size_t> differing_;
    std::set<std::string_view> causes_;
    bool has_ended_ = false;
};

}  // namespace

Conversion import_real_play(MoviePlayback& movie, Range frames, const std::filesystem::path& output) {
    if (output.extension() != ".json") {
        throw Error(output.string() + ": a scenario's name must end in .json, as its trace goes beside it as .csv");
    }
    frames = movie.frames_within(frames);
    const auto asked_first = static_cast<std::size_t>(frames.low);
    const auto asked_last = static_cast<std::size_t>(frames.high);
    movie.expect_to_reach(asked_last + 1);
    movie.seek(asked_first);

    std::optional<PlayRecorder> recorder;
    std::vector<std::string> cuts;
    std::size_t first = 0;
    std::size_t last = 0;
    while (movie.row() <= asked_last) {
        const std::size_t frame = movie.row();
        std::optional<PlayerUpdate> update = movie.watch_step();
        if (!update) {
            continue;
        }
        if (!recorder) {
            recorder.emplace(movie.game(), *update);
            first = frame;
        }
        if (recorder->has_ended() || !recorder->is_of_this_level(*update)) {
            cuts.push_back(
                fmt::format("the scenario ends with frame {}, where the player leaves the level or dies", last));
            break;
        }
        recorder->add(last = frame, std::move(*update));
    }
    if (!recorder) {
        throw Error(fmt::format("{}: the player is not updated on any frame from {} to {}", movie.name(), asked_first,
                                asked_last));
    }
    if (first != asked_first) {
        cuts.push_back(fmt::format("the scenario begins with frame {}, the first that updates the player", first));
    }
    const std::string source = std::filesystem::path(movie.name()).filename();
    Conversion made = recorder->finish(output, fmt::format("Frames {}..{} of {}", first, last, source), movie.title());
    const std::string wrote = std::move(made.notes.back());
    made.notes.pop_back();
    made.warn(movie.warnings());
    made.warn(cuts);
    made.notes.push_back(wrote);
    return made;
}

}  // namespace lockstep
