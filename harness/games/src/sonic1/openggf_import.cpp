// Turns OpenGGF's recording of the whole game into a scenario, and the part of a trace that it has.
#include <algorithm>

#include <fmt/format.h>

#include "formats/case_files.hpp"
#include "formats/frame_range.hpp"
#include "formats/import.hpp"
#include "formats/trace_file.hpp"
#include "formats/world_file.hpp"
#include "model/words.hpp"
#include "sonic1/openggf.hpp"

namespace lockstep::games::sonic1::openggf {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t other_jump_bit = jump_bit << 1U;
/// Where he has no speed, more repeated rows than this are a wait.
constexpr std::size_t longest_lag_at_rest = 2;

Value value_in(const Row& row, std::string_view field) {
    return row.values.at(static_cast<std::size_t>(std::ranges::find(fields, field) - fields.begin()));
}

bool has_speed(const Row& row) {
    // In the air, as on a pole, the ground speed is stale.
    return value_in(row, "x_speed") != 0 || value_in(row, "y_speed") != 0 ||
           (value_in(row, "ground_speed") != 0 && value_in(row, "in_air") == 0);
}

/// Keeps the reference in step with the recording, row by row.
class Follower {
public:
    Follower(const Game& game, const World& world, const Row& first)
        : fields_(game.fields), player_(game.reference_player()), state_(game.default_start(world)) {
        for (const std::string_view name : fields) {
            columns_.push_back(fields_.at(name).slot);
        }
        player_->enter(world);
        StateView(fields_, state_)["held"] = first.input;
        adopt(first);
    }

    const Values& state() const { return state_; }
    std::span<const std::size_t> columns() const { return columns_; }

    bool is_lag(std::span<const Row> rows, std::size_t index) const {
        const Row& row = rows[index];
        if (row.lag) {
            return *row.lag;
        }
        if (!shows(state_, row) || shows(after(input_of(row, jump_button_)), row)) {
            return false;
        }
        return has_speed(row) || is_late_start(rows, index);
    }

    /// The recording has one bit for three buttons, and a demo presses a held button anew on every frame.
    /// Changes to another button, and says so, if only that explains the row.
    bool presses_anew(const Row& row) {
        const std::uint32_t other_button = jump_button_ == jump_bit ? other_jump_bit : jump_bit;
        const bool needed = (row.input & jump_bit) != 0 && !shows(after(input_of(row, jump_button_)), row) &&
                            shows(after(input_of(row, other_button)), row);
        jump_button_ = needed ? other_button : jump_button_;
        return needed;
    }

    Input follow(const Row& row) {
        const Input input = input_of(row, jump_button_);
        state_ = after(input);
        if (!shows(state_, row)) {
            adopt(row);
        }
        return input;
    }

private:
    static Input input_of(const Row& row, std::uint32_t jump_button) {
        return {(row.input & ~jump_bit) | ((row.input & jump_bit) != 0 ? jump_button : 0)};
    }

    Values after(const Input& input) const {
        Values state = state_;
        player_->start(state);
        player_->step(input, nullptr);
        player_->read(state);
        return state;
    }

    /// An object or a lock on the controls can hold him still where the model would move him, so a row with no speed is
    /// lag only if the very move that was due comes right after it.
    bool is_late_start(std::span<const Row> rows, std::size_t index) const {
        const Row& row = rows[index];
        const bool in_air = value_in(row, "in_air") != 0;
        const auto alike = [&](const Row& other) {
            return other.values == row.values && (in_air || other.input == row.input);
        };
        std::size_t first = index;
        std::size_t end = index + 1;
        while (first > 1 && end - first <= longest_lag_at_rest && alike(rows[first - 1]) &&
               rows[first - 2].values == row.values) {
            --first;
        }
        while (end < rows.size() && end - first <= longest_lag_at_rest && alike(rows[end])) {
            ++end;
        }
        return !row.outside_model && end - first <= longest_lag_at_rest && end < rows.size() &&
               (in_air || rows[end].input == row.input) && shows(after(input_of(rows[end], jump_button_)), rows[end]) &&
               rows[end].values != row.values;
    }

    bool shows(const Values& state, const Row& row) const {
        return std::ranges::equal(columns_, row.values, {}, [&](std::size_t slot) { return state[slot]; });
    }

    /// The fields that the row lacks get what they nearly always are, given its status bits.
    void adopt(const Row& row) {
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            state_[columns_[i]] = row.values[i];
        }
        const StateView sonic(fields_, state_);
        const bool curled = sonic["rolling"] != 0;
        sonic["x_radius"] = curled ? 7 : 9;
        sonic["y_radius"] = curled ? 14 : 19;
        sonic["jumping"] = curled && sonic["in_air"] != 0 ? 1 : 0;
        for (const char* name : {"top_speed", "acceleration", "deceleration"}) {
            sonic[name] = fields_.at(name).initial / (sonic["underwater"] != 0 ? 2 : 1);
        }
    }

    const Fields& fields_;
    std::unique_ptr<Player> player_;
    Values state_;
    std::vector<std::size_t> columns_;
    std::uint32_t jump_button_ = jump_bit;
};

/// Rows are counted from 0, as in the recording.
struct ImportedPlay {
    Scenario scenario;
    std::string trace;
    std::vector<std::size_t> lag_rows;      ///< Dropped.
    std::vector<std::size_t> pressed_rows;  ///< He jumped with jump already held, so another button was pressed.
    std::size_t frames_outside_model = 0;
    std::size_t first_frame_outside_model = 0;  ///< Of the scenario.
};

/// The first of `rows` is the start. Every value of the trace is the recording's own. The reference plays along only to
/// supply what that lacks: the start's other fields, which repeated rows are lag, and which jump button is down.
ImportedPlay import_play(const Recording& recording, Range rows, const Game& game, const World& world) {
    Follower follower(game, world, recording.rows.front());
    ImportedPlay play{{.game = &game, .world = world}, trace_header(game.fields, follower.columns())};
    std::size_t frame = 0;
    for (std::size_t index = 0; index < recording.rows.size() && static_cast<Value>(index) <= rows.high; ++index) {
        const Row& row = recording.rows[index];
        const bool lag = index != 0 && follower.is_lag(recording.rows, index);
        const bool plays = index != 0 && !lag;
        const bool pressed = plays && follower.presses_anew(row);
        const Input input = plays ? follower.follow(row) : Input{};
        if (static_cast<Value>(index) < rows.low) {
            continue;
        }
        if (static_cast<Value>(index) == rows.low) {
            play.scenario.start = follower.state();
        } else if (lag) {
            play.lag_rows.push_back(index);
            continue;
        } else {
            play.scenario.append(input);
            if (pressed) {
                play.pressed_rows.push_back(index);
            }
        }
        if (row.outside_model && play.frames_outside_model++ == 0) {
            play.first_frame_outside_model = frame;
        }
        play.trace += trace_row(game.fields, follower.columns(), frame++, follower.state());
    }
    return play;
}

void add_notes(const ImportedPlay& play, Conversion& made) {
    if (!play.lag_rows.empty()) {
        made.notes.push_back("dropped " + listed(play.lag_rows, "lag row"));
    }
    if (!play.pressed_rows.empty()) {
        made.notes.push_back(
            fmt::format("he jumps with jump already held on {}; the scenario presses another button there",
                        listed(play.pressed_rows, "row")));
    }
    if (play.frames_outside_model != 0) {
        made.warn(
            fmt::format("he stands on an object or is hurt on {}, first on frame {}; no model of terrain alone matches "
                        "those, and --frames takes a stretch without them",
                        counted(play.frames_outside_model, "frame"), play.first_frame_outside_model));
    }
}

Conversion import_recording(const Game& game, const fs::path& folder, const ImportOptions& options) {
    const Range rows = options.frames.value_or(all_frames);
    const Recording recording = read(folder, game.fields);
    if (options.world.empty()) {
        throw Error(
            fmt::format("{}: a trace holds no terrain, so give it with --world; `lockstep import ROM --level {}"
                        " -o WORLD.json` makes that",
                        options.file, recording.level.empty() ? "NAME" : recording.level));
    }
    const fs::path scenario = options.output;
    if (scenario.extension() != ".json") {
        throw Error(options.output + ": a scenario's name must end in .json, as its trace goes beside it as .csv");
    }
    note_input(recording.table);
    const World world = read_world(game, fs::path(options.world));
    Conversion made;
    if (!world.level.empty() && !recording.level.empty() && world.level != recording.level) {
        made.warn(fmt::format("the trace is of {}, but the world is {}", recording.level, world.level));
    }

    ImportedPlay play = import_play(recording, rows, game, world);
    if (play.scenario.frames() == 0) {
        throw Error(fmt::format("{}: no frame is left to play: it has {}, and {} of those asked for were lag",
                                options.file, counted(recording.rows.size(), "row"), play.lag_rows.size()));
    }
    play.scenario.about = fmt::format("{}{}{}, from its row {}, without lag", openggf_about,
                                      recording.level.empty() ? "" : " of ", recording.level, rows.low);
    made.outputs = case_files(play.scenario, scenario, {std::move(play.trace), "the game, by OpenGGF's recorder"});
    add_notes(play, made);
    made.notes.push_back(fmt::format("wrote {} and {}, {} of {}", options.output,
                                     fs::path(scenario).replace_extension(".csv").string(),
                                     counted(play.scenario.frames(), "frame"), game.name));
    return made;
}

FileDescription describe_recording(const Game& game, const fs::path& folder) {
    const Recording recording = read(folder, game.fields);
    const std::vector<Row>& rows = recording.rows;
    const auto lag = std::ranges::count(rows, std::optional(true), &Row::lag);
    FileDescription trace{.kind = "trace",
                          .game = game.name,
                          .facts = {{"source", "OpenGGF"},
                                    {"level", recording.level},
                                    {"lag", rows[0].lag ? counted(static_cast<std::uint64_t>(lag), "row")
                                                        : "not marked; import finds it"}},
                          .counts = {{"frames", rows.size()}},
                          .lists = {{"columns", {fields.begin(), fields.end()}}}};
    if (const auto first = std::ranges::find_if(rows, &Row::outside_model); first != rows.end()) {
        const auto count = std::ranges::count_if(rows, &Row::outside_model);
        trace.warnings.push_back(fmt::format("he stands on an object or is hurt on {}, first on row {}",
                                             counted(static_cast<std::uint64_t>(count), "row"), first - rows.begin()));
    }
    return trace;
}

}  // namespace

std::shared_ptr<const TraceImporter> importer() {
    return std::make_shared<const TraceImporter>(TraceImporter{.name = "an OpenGGF trace",
                                                               .files = "metadata.json and physics.csv or .csv.gz",
                                                               .find = find_folder,
                                                               .describe = describe_recording,
                                                               .convert = import_recording});
}

}  // namespace lockstep::games::sonic1::openggf
