#include "check/movie_playback.hpp"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "formats/checksum.hpp"
#include "model/words.hpp"
#include "sides/digest.hpp"

namespace lockstep {
namespace {

constexpr std::size_t most_crashes_told = 5;

/// A game that has no controller is on a console that no other game has.
bool is_for_console_of(const movies::Movie& movie, const Game& game) {
    const bool has_pads = !movies::buttons_of(movie.console).empty();
    return game.controller ? game.controller->console == movie.console : !has_pads;
}

WholeChoice program_for_demo(const std::string& demo, std::span<const WholeChoice> choices) {
    std::vector<std::string> known;
    for (const WholeChoice& choice : choices) {
        const std::vector<std::string> demos = choice.program->demos();
        if (std::ranges::count(demos, demo) != 0) {
            return choice;
        }
        known.insert(known.end(), demos.begin(), demos.end());
    }
    throw Error(known.empty() ? fmt::format("{}{}: lockstep plays no demo of {}", demo_prefix, demo, choices[0].title)
                              : unknown_name("demo", demo, {known.begin(), known.end()}));
}

WholeChoice program_for_movie(const MovieSource& source, std::span<const WholeChoice> choices) {
    if (!source.movie) {
        throw Error(source.path + ": not a .m64, .bk2, .gmv or .rzx movie");
    }
    const movies::Movie& movie = *source.movie;
    std::vector<std::string_view> titles;
    for (const WholeChoice& choice : choices) {
        if (is_for_console_of(movie, *choice.game)) {
            return choice;
        }
        titles.emplace_back(choice.title);
    }
    throw Error(fmt::format("{}: the movie is of {} on the {}, and not of {}", source.path,
                            movie.title.empty() ? "a game" : in_quotes(movie.title), movie.platform,
                            fmt::join(titles, " or ")));
}

}  // namespace

bool names_a_movie(const std::string& name) {
    std::error_code absent;
    return name.starts_with(demo_prefix) ||
           (std::filesystem::is_regular_file(name, absent) && movies::read_movie(name, read_file(name)));
}

MoviePlayback::MoviePlayback(const std::string& name, const SideChoice& original, MovieOptions options)
    : MoviePlayback(name, name.starts_with(demo_prefix) ? "" : read_file(name), original, std::move(options)) {}

MoviePlayback::MoviePlayback(const std::string& name, std::string contents, const SideChoice& original,
                             MovieOptions options)
    : name_(name), options_(std::move(options)) {
    MovieSource source{.path = name, .contents = std::move(contents), .lag = options_.lag, .core = options_.core};
    const bool is_demo = name.starts_with(demo_prefix);
    if (is_demo) {
        source.demo = name.substr(demo_prefix.size());
    } else {
        source.movie = movies::read_movie(name, source.contents);
    }
    const std::vector<WholeChoice> choices = original.whole_programs();
    const WholeChoice choice = is_demo ? program_for_demo(source.demo, choices) : program_for_movie(source, choices);
    title_ = choice.title;
    game_ = choice.game;
    program_ = choice.program;
    whole_ = program_->open(source);
    warnings_ = source.movie ? source.movie->warnings : std::vector<std::string>();
    std::erase(warnings_, movies::savestate_warning);
    std::ranges::move(whole_->warnings(), std::back_inserter(warnings_));
    first_row_ = save();
    last_row_ = length();
}

std::vector<std::string> MoviePlayback::warnings() const {
    std::vector<std::string> all = warnings_;
    all.insert(all.end(), crashes_.begin(), crashes_.end());
    return all;
}

Range MoviePlayback::frames_within(Range asked) const {
    if (asked.low >= static_cast<Value>(length())) {
        throw Error(fmt::format("{}: it has {}, counted from 0, so there is no frame {}", name_,
                                counted(length(), "frame"), asked.low));
    }
    return {asked.low, std::min(asked.high, static_cast<Value>(length()) - 1)};
}

/// Each name takes in the one before, so a movie that was edited keeps its snapshots up to the edit.
const std::string& MoviePlayback::snapshot_name(std::size_t index) {
    if (snapshot_names_.empty()) {
        snapshot_names_.push_back(digest_of(bytes_of(this_build() + digest_of(program_->image()) + whole_->origin())));
    }
    const std::size_t interval = whole_->snapshot_interval();
    while (snapshot_names_.size() <= index) {
        std::string history = snapshot_names_.back();
        const std::size_t end = snapshot_names_.size() * interval;
        for (std::size_t frame = end - interval; frame < end; ++frame) {
            const std::string input = whole_->input_bytes(frame);
            history += fmt::format("{}:{}", input.size(), input);
        }
        snapshot_names_.push_back(digest_of(bytes_of(history)));
    }
    return snapshot_names_[index];
}

void MoviePlayback::seek(std::size_t row) {
    if (row > length()) {
        throw Error(fmt::format("{}: it has {}, so its last row is {}, and not {}", name_, counted(length(), "frame"),
                                length(), row));
    }
    if (row < row_ || !follows_movie_) {
        restore(first_row_);
    }
    const std::size_t interval = whole_->snapshot_interval();
    for (std::size_t index = row / interval; index * interval > row_; --index) {
        if (auto bytes = options_.cache.read(snapshot_name(index))) {
            restore({index * interval, true, std::move(*bytes)});
        }
    }
    while (row_ < row) {
        step();
    }
}

std::optional<PlayerUpdate> MoviePlayback::watch_step(const movies::Pad* pad) {
    std::optional<PlayerUpdate> update;
    play(pad, &update);
    return update;
}

void MoviePlayback::play(const movies::Pad* pad, std::optional<PlayerUpdate>* update) {
    if (stop_) {
        throw GameStopped(*stop_);
    }
    if (pad == nullptr && row_ >= length()) {
        throw Error(fmt::format("{}: all its {} have been played", name_, counted(length(), "frame")));
    }
    // Should the frame fail, the machine is at no row.
    const bool followed = std::exchange(follows_movie_, false);
    Outcome outcome;
    try {
        outcome = whole_->step(row_, pad, update);
    } catch (const Error& error) {
        stop_.emplace(error.what(), exits::out_of_scope);
        throw;
    }
    if (!outcome.goes_on()) {
        stop_.emplace(fmt::format("{}: the game stopped on frame {}: {}: {}", name_, row_, outcome.exit, outcome.cause),
                      outcome.exit);
        throw GameStopped(*stop_);
    }
    follows_movie_ = followed && pad == nullptr;
    if (!outcome.cause.empty() && crashes_.size() < most_crashes_told) {
        crashes_.push_back(
            fmt::format("frame {} would crash a console, although the emulator goes on: {}", row_, outcome.cause));
    }
    ++row_;

    if (const std::size_t interval = whole_->snapshot_interval(); follows_movie_ && row_ % interval == 0) {
        if (const std::string& name = snapshot_name(row_ / interval); !options_.cache.has(name)) {
            options_.cache.write(name, save().bytes);
        }
    }
    if (options_.progress) {
        options_.progress(row_, std::max(last_row_, row_));
    }
}

// The crashes so far go first, each ended by a NUL, and then an empty one.
MoviePlayback::Snapshot MoviePlayback::save() const {
    if (stop_) {
        throw GameStopped(*stop_);
    }
    std::string bytes;
    for (const std::string& crash : crashes_) {
        bytes += crash + '\0';
    }
    return {row_, follows_movie_, bytes + '\0' + whole_->save()};
}

void MoviePlayback::restore(const Snapshot& snapshot) {
    crashes_.clear();
    std::string_view bytes = snapshot.bytes;
    for (; !bytes.starts_with('\0'); bytes.remove_prefix(crashes_.back().size() + 1)) {
        crashes_.emplace_back(bytes.substr(0, bytes.find('\0')));
    }
    whole_->restore(bytes.substr(1));
    row_ = snapshot.row;
    follows_movie_ = snapshot.follows_movie;
    stop_.reset();
}

}  // namespace lockstep
