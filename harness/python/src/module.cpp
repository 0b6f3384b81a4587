// lockstep._native, which only the package's own Python code calls. lockstep/_native.pyi describes it.
// Arrays cross as bytes, so the module does not depend on NumPy or its version.
#include "module.hpp"

#include <array>

#include <pybind11/stl.h>

#include "check/movie_playback.hpp"
#include "formats/json_output.hpp"
#include "formats/scenario_file.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "interpreter.hpp"
#include "model/features.hpp"
#include "values.hpp"

namespace lockstep::python {
namespace {

namespace fs = std::filesystem;

py::object error_object(const char* type, const std::exception& error, const auto&... more) {
    return py::module_::import("lockstep._errors").attr(type)(valid_utf8(error.what()), more...);
}

void translate(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param): pybind11's signature.
    py::object raised;
    try {
        std::rethrow_exception(std::move(thrown));
    } catch (const Stopped& stopped) {
        raised = error_object("Stopped", stopped, stopped.exit);
    } catch (const GameStopped& stopped) {
        raised = error_object("Stopped", stopped, stopped.exit);
    } catch (const UnknownField& error) {
        raised = error_object("UnknownField", error);
    } catch (const Error& error) {
        raised = error_object("Error", error);
    } catch (const fs::filesystem_error& error) {
        raised = error_object("Error", error);
    }
    PyErr_SetObject(py::type::handle_of(raised).ptr(), raised.ptr());
}

template <class T>
py::bytearray bytes_object(std::span<T> items) {
    return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

GameWorld world_in(const JsonDocument& document) {
    const Game& game = game_of(document.root(), all_games());
    if (kind_of(document.root()) != JsonKind::world) {
        document.root().fail("expected a world, found a scenario or a saved call");
    }
    return {&game, read_world(game, document.root())};
}

GameWorld load_world(const py::object& file) {
    const fs::path path = path_of(file);
    return without_lock([&](const Poll&) {
        GameWorld place = world_in(JsonDocument(path));
        place.world.path = fs::absolute(path);  // The program may change folder.
        return place;
    });
}

GameWorld parse_world(const std::string& text) {
    return without_lock([&](const Poll&) { return world_in(JsonDocument(text, "the pickled world")); });
}

std::string text_of_world(const GameWorld& place) {
    return without_lock([&](const Poll&) { return world_text(*place.game, place.world); });
}

py::list arrays_object(const std::vector<WorldArray>& all) {
    py::list arrays;
    for (const WorldArray& array : all) {
        arrays.append(py::make_tuple(array.name, array.shape, bytes_object(std::span(array.values))));
    }
    return arrays;
}

py::list arrays_of_world(const GameWorld& place) {
    return arrays_object(without_lock([&](const Poll&) { return place.game->world_arrays(place.world); }));
}

GameScene own_scene(const GameWorld& place) {
    if (!place.game->read_scene) {
        throw Error(place.game->name + " has no scenes");
    }
    return {place};
}

GameScene parse_scene(const GameWorld& place, const std::string& text) {
    return without_lock([&](const Poll&) {
        return GameScene{place, place.game->read_scene(JsonDocument(text, "the scene").root(), place.world)};
    });
}

State start_in(const GameWorld& place, const py::object& fields) {
    require_exact_floats();
    return State::start(place, read_assignments(fields, place.game->fields, Bounds::checked));
}

State start_without_world(const std::string& name, const py::object& fields) {
    const Game& game = find_game(name);
    if (game.has_world()) {
        throw Error(name + " needs a world: State(World(path))");
    }
    return start_in({&game}, fields);
}

py::object get_field(const State& state, const py::object& name) {
    require_exact_floats();
    if (!PyUnicode_Check(name.ptr())) {
        throw UnknownField("expected a field's name, found " + shown(name));
    }
    const Field& field = field_named(state.game().fields, text_of(name, "a field's name"));
    // Making a list can run a finaliser, which lets another thread change the state. So an array comes from a copy.
    return field.count == 1 ? field_object(field, state.values())
                            : py::tuple(field_object(field, Values(state.values())));
}

py::tuple trace_object(Trace trace) {
    constexpr std::array dtypes{"uint8", "int8", "uint16", "int16", "uint32", "int32", "float32"};
    py::list columns;
    for (Column& column : trace.columns) {
        const std::string bytes = std::move(column.bytes);
        columns.append(py::make_tuple(column.name, dtypes.at(static_cast<std::size_t>(column.type)),
                                      bytes_object(std::span(bytes))));
    }
    const Outcome& last = trace.outcome;
    const Stopped stop("frame " + std::to_string(trace.last_frame), last.exit, last.cause);
    return py::make_tuple(columns, stop.exit, last.completed() ? "" : stop.what(), std::move(trace.end));
}

py::tuple run_file(const py::object& file) {
    const fs::path path = path_of(file);
    return trace_object(without_lock([&](const Poll& poll) {
        const JsonDocument document(path);
        Scenario scenario = CaseReader(all_games()).scenario(path, document.root());
        if (!scenario.world.path.empty()) {
            scenario.world.path = fs::absolute(scenario.world.path);
        }
        return record(scenario, poll);
    }));
}

py::tuple run_inputs(const State& state, const py::iterable& inputs) {
    Scenario scenario{.game = &state.game(), .world = state.place().world, .start = state.values()};
    scenario.inputs = input_runs_of(state.game(), inputs);
    return trace_object(without_lock([&](const Poll& poll) { return record(scenario, poll); }));
}

void define_world(py::module_& module) {
    py::class_<GameWorld>(module, "World", py::module_local(), py::is_final())
        .def("game", [](const GameWorld& place) { return place.game->name; })
        .def("path", [](const GameWorld& place) { return path_object(place.world.path); })
        .def("text", text_of_world)
        .def("arrays", arrays_of_world);
    module.def("load_world", load_world);
    module.def("parse_world", parse_world);
}

void define_scene(py::module_& module) {
    py::class_<GameScene>(module, "Scene", py::module_local(), py::is_final())
        .def("kinds", [](const GameScene& one) { return kinds_in(*one.place.game, one.place.world, one.scene); })
        .def("text",
             [](const GameScene& one) {
                 require_exact_floats();
                 return json_line(one.place.game->write_scene(one.scene, one.place.world));
             })
        .def("arrays", [](const GameScene& one) {
            return arrays_object(one.place.game->scene_arrays(one.place.world, one.scene));
        });
    module.def("own_scene", own_scene);
    module.def("parse_scene", parse_scene);
}

/// These keep the lock, and call no Python code while they change a state, so threads can share one.
void define_state(py::module_& module) {
    py::class_<State>(module, "State", py::module_local(), py::is_final())
        .def("game", [](const State& state) { return state.game().name; })
        .def("world",
             [](const State& state) { return state.game().has_world() ? std::optional(state.place()) : std::nullopt; })
        .def("names", [](const State& state) { return names_of(state.game().fields); })
        .def("get", get_field)
        .def("update",
             [](State& state, const py::object& fields) {
                 require_exact_floats();
                 state.update(read_assignments(fields, state.game().fields, Bounds::checked));
             })
        .def("step",
             [](State& state, const py::object& buttons, const py::dict& axes, const GameScene* scene) {
                 require_exact_floats();
                 return state.step(input_of(state.game(), buttons, axes, {"buttons"}), scene);
             })
        .def("scene",
             [](const State& state) {
                 require_exact_floats();
                 return state.game().write_scene ? std::optional(state.scene()) : std::nullopt;
             })
        .def("copy", &State::copy)
        .def("equals", [](const State& state, const State& other) {
            return &state.game() == &other.game() && state.values() == other.values();
        });
    module.def("start_in", start_in);
    module.def("start_without_world", start_without_world);
}

}  // namespace
}  // namespace lockstep::python

PYBIND11_MODULE(_native, module) {  // NOLINT: the macro's own names and arrays.
    using namespace lockstep::python;
    wait_for_work_at_exit();
    py::register_local_exception_translator(translate);
    module.attr("version") = LOCKSTEP_VERSION;
    define_world(module);
    define_scene(module);
    define_state(module);
    define_collision(module);
    module.def("run_file", run_file);
    module.def("run_inputs", run_inputs);
    define_movie(module);
    define_verify(module);
}
