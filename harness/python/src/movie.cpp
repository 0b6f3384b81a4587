// A whole game under a movie.
#include <algorithm>
#include <mutex>

#include <fmt/format.h>
#include <pybind11/stl.h>

#include "check/movie_trace.hpp"
#include "games/games.hpp"
#include "interpreter.hpp"
#include "module.hpp"
#include "values.hpp"

namespace lockstep::python {
namespace {

/// Threads may share one, and take turns.
class MoviePlayer {
public:
    MoviePlayer(const std::string& name, const std::string& original, const std::string& lag, const std::string& core)
        : original_(original, all_games()),
          playback_(name, original_,
                    {.lag = lag,
                     .core = core,
                     .progress =
                         [this](std::size_t, std::size_t) {
                             if (poll_) {
                                 poll_();
                             }
                         }}),
          fields_(playback_.game().fields) {
        for (const Field& extra : playback_.whole().extras()) {
            fields_.add(extra);
        }
    }

    const Game& game() const { return playback_.game(); }
    std::size_t length() const { return playback_.length(); }
    /// The game's, and then the extras.
    const Fields& fields() const { return fields_; }
    std::span<const std::string> rom_warnings() const { return original_.warnings(); }

    /// Returns `work(playback)`, which runs without the interpreter's lock.
    auto with(const auto& work) {
        return without_lock([&](const Poll&) {
            const std::scoped_lock turn(mutex_);
            return work(playback_);
        });
    }

    void seek(std::size_t row) {
        without_lock([&](const Poll& poll) {
            const std::scoped_lock turn(mutex_);
            const std::unique_ptr<Poll, void (*)(Poll*)> forget(&(poll_ = poll), [](Poll* own) { *own = nullptr; });
            playback_.seek(row);
        });
    }

private:
    SideChoice original_;
    Poll poll_;
    MoviePlayback playback_;
    Fields fields_;
    std::recursive_mutex mutex_;  ///< A signal's handler runs in the middle of a seek.
};

struct SavedGame {
    MoviePlayback::Snapshot snapshot;
};

std::unique_ptr<MoviePlayer> open_movie(const py::object& movie, const py::object& original, const py::object& lag,
                                        const py::object& core) {
    const std::array names{path_of(movie), path_of(original), path_of(lag), path_of(core)};
    return without_lock(
        [&](const Poll&) { return std::make_unique<MoviePlayer>(names[0], names[1], names[2], names[3]); });
}

/// A game with no controller takes its own buttons.
std::optional<movies::Pad> pad_of(const Game& game, const std::optional<std::vector<std::string>>& buttons,
                                  const std::array<Value, 2>& stick) {
    if (!buttons) {
        return std::nullopt;
    }
    std::vector<movies::Button> known;
    if (game.controller) {
        std::ranges::copy(movies::buttons_of(game.controller->console), std::back_inserter(known));
    } else {
        for (const std::string& name : game.buttons) {
            known.push_back({name, static_cast<std::uint16_t>(1U << known.size())});
        }
    }
    if (stick != std::array<Value, 2>{} && (!game.controller || game.controller->read_stick == nullptr)) {
        throw Error(fmt::format("stick: {} has none", game.name));
    }
    if (!std::ranges::all_of(stick, [](Value axis) { return range_of(Type::i8).contains(axis); })) {
        throw Error(fmt::format("stick: expected two numbers from -128 to 127, found {} and {}", stick[0], stick[1]));
    }
    movies::Pad pad{.x = static_cast<std::int8_t>(stick[0]), .y = static_cast<std::int8_t>(stick[1])};
    for (const std::string& name : *buttons) {
        const auto button = std::ranges::find(known, name, &movies::Button::name);
        if (button == known.end()) {
            throw Error(unknown_name("button", name, names_of(known)));
        }
        pad.buttons |= button->bit;
    }
    return pad;
}

py::dict fields_object(const Fields& fields, std::span<const Value> values) {
    py::dict object;
    for (const Field& field : fields) {
        const py::object value = field_object(field, values);
        object[field.name.c_str()] = field.count == 1 ? value : py::tuple(value);
    }
    return object;
}

py::object step_movie(MoviePlayer& movie, const std::optional<std::vector<std::string>>& buttons,
                      const std::array<Value, 2>& stick, bool watches) {
    const Game& game = movie.game();
    const std::optional<movies::Pad> pad = pad_of(game, buttons, stick);
    std::optional<PlayerUpdate> update;
    std::optional<State> before;
    movie.with([&](MoviePlayback& playback) {
        if (!watches) {
            return playback.step(pad ? &*pad : nullptr);
        }
        update = playback.watch_step(pad ? &*pad : nullptr);
        if (update && update->comparable) {
            before.emplace(GameWorld{&game, in_scene(game, update->world, update->scene)}, update->before);
        }
    });
    if (!update) {
        return py::none();
    }
    return py::make_tuple(valid_utf8(update->level), std::move(before), input_object(game, update->input),
                          fields_object(game.fields, update->after.state), update->after.outcome.exit,
                          update->unmodelled);
}

Values movie_values(MoviePlayer& movie) {
    return movie.with([&](const MoviePlayback& playback) {
        Values values(movie.fields().slots());
        const std::size_t first_extra = movie.game().fields.slots();
        playback.whole().read(std::span(values).first(first_extra), std::span(values).subspan(first_extra));
        return values;
    });
}

py::object movie_field(MoviePlayer& movie, const std::string& name) {
    const Field& field = field_named(movie.fields(), name);
    const py::object value = field_object(field, movie_values(movie));
    return field.count == 1 ? value : py::tuple(value);
}

py::object read_variable(MoviePlayer& movie, const std::string& place) {
    const auto [type, value] = movie.with([&](const MoviePlayback& playback) {
        const Watch watch = locate_watch(place, playback.whole());
        return std::pair(watch.type, watch.in(playback.whole().memory()));
    });
    return field_object({.type = type}, {&value, 1});
}

py::bytes read_memory(MoviePlayer& movie, Value address, Value size) {
    return movie.with([&](const MoviePlayback& playback) {
        const cpu::Memory& memory = playback.whole().memory();
        const auto at = static_cast<cpu::Address>(address);
        if (at != address || size < 0 || !memory.contains(at, static_cast<std::size_t>(size))) {
            throw Error(fmt::format("the game's memory has no {} bytes at {:#x}", size, address));
        }
        const auto bytes = memory.bytes(at, static_cast<std::size_t>(size));
        return std::string(bytes.begin(), bytes.end());
    });
}

std::vector<std::string> movie_warnings(MoviePlayer& movie) {
    std::vector<std::string> warnings = movie.with([](const MoviePlayback& playback) { return playback.warnings(); });
    warnings.insert(warnings.begin(), movie.rom_warnings().begin(), movie.rom_warnings().end());
    std::ranges::transform(warnings, warnings.begin(), [](const std::string& text) { return valid_utf8(text); });
    return warnings;
}

}  // namespace

void define_movie(py::module_& module) {
    py::class_<SavedGame>(module, "SavedGame", py::module_local(), py::is_final())
        .def("row", [](const SavedGame& saved) { return saved.snapshot.row; });
    py::class_<MoviePlayer>(module, "Movie", py::module_local(), py::is_final())
        .def("game", [](const MoviePlayer& movie) { return movie.game().name; })
        .def("frames", [](const MoviePlayer& movie) { return movie.length(); })
        .def("row", [](MoviePlayer& movie) { return movie.with([](const MoviePlayback& own) { return own.row(); }); })
        .def("warnings", movie_warnings)
        .def("get", movie_field)
        .def("fields", [](MoviePlayer& movie) { return fields_object(movie.fields(), movie_values(movie)); })
        .def("read", read_variable)
        .def("memory", read_memory)
        .def("step", step_movie)
        .def("seek", [](MoviePlayer& movie, std::size_t row) { movie.seek(row); })
        .def("save",
             [](MoviePlayer& movie) {
                 return SavedGame{movie.with([](const MoviePlayback& own) { return own.save(); })};
             })
        .def("restore", [](MoviePlayer& movie, const SavedGame& saved) {
            movie.with([&](MoviePlayback& own) { own.restore(saved.snapshot); });
        });
    module.def("open_movie", open_movie);
}

}  // namespace lockstep::python
