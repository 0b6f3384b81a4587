// `lockstep verify`, with a Python function as the port.
#include <algorithm>

#include <fmt/ranges.h>
#include <pybind11/stl.h>

#include "check/verification.hpp"
#include "formats/json_output.hpp"
#include "games/games.hpp"
#include "interpreter.hpp"
#include "module.hpp"
#include "report/reports.hpp"
#include "sides/reply_shape.hpp"
#include "sides/scene_cue.hpp"
#include "values.hpp"

namespace lockstep::python {
namespace {

struct PortFunction {
    std::string name;
    py::object function;
    py::object wrap_world;  ///< Turns a GameWorld, and whether it is unchanged, into the function's `world`.
    py::object wrap_scene;  ///< Likewise for a GameScene, and that `world`.
    Declaration declaration;
};

/// Calls the function, and holds its replies to the rules of the protocol. Make and destroy it with the lock held.
class Calls {
public:
    Calls(const Game& game, const Routine& routine, PortFunction port)
        : game_(game),
          routine_(routine),
          port_(std::move(port)),
          repertoire_(game, port_.declaration),
          shape_(routine, repertoire_) {
        for (const Field* field : shape_.known()) {
            keys_.emplace_back(field->name);
        }
    }

    const Game& game() const { return game_; }
    const Routine& routine() const { return routine_; }
    const Repertoire& repertoire() const { return repertoire_; }

    /// `input` is null but for a frame.
    Outcome operator()(std::span<Value> state, const World& world, const Input* input, const Scene& scene = {}) {
        const py::dict fields;
        for (std::size_t i = 0; i < keys_.size(); ++i) {
            fields[keys_[i]] = field_object(*shape_.known()[i], state);
        }
        const py::dict keywords;
        if (routine_.needs_world) {
            surround(world, scene);
            keywords["world"] = world_object_;
        }
        if (input != nullptr && repertoire_.takes_scenes()) {
            keywords["scene"] = scene_object_;
        }
        if (input != nullptr) {
            keywords["input"] = input_object(game_, *input);
        }
        const py::object reply = call(port_.function, py::make_tuple(fields), keywords);
        if (!reply) {
            pass_on_exception(request_text(state, input));
        }
        try {
            return read_reply(reply, state);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: its reply: {}\n{}", port_.name, error.what(), request_text(state, input)));
        }
    }

private:
    /// Each stays the same object while it can, so that the function can cache what it makes of it.
    void surround(const World& world, const Scene& scene) {
        const bool moved = world.data != world_.data;
        if (!moved && scene.data == scene_.data) {
            return;
        }
        if (!repertoire_.takes_scenes()) {
            world_object_ = port_.wrap_world(GameWorld{&game_, in_scene(game_, world, scene)}, !scene.data);
        } else {
            world_object_ = moved ? port_.wrap_world(GameWorld{&game_, world}, true) : world_object_;
            scene_object_ = port_.wrap_scene(GameScene{{&game_, world}, scene}, world_object_);
        }
        world_ = world;
        scene_ = scene;
    }

    std::string request_text(std::span<const Value> state, const Input* input) const {
        return fmt::format("{}/{} was called with {}{:.2000}", game_.name, routine_.name,
                           input != nullptr ? json_line(json_of(game_, *input, Defaults::written)) + " on " : "",
                           json_line(json_of(shape_.known(), state)));
    }

    [[noreturn]] static void pass_on_exception(const std::string& note) {
        // Others, such as KeyboardInterrupt, have nothing to do with the state.
        if (PyErr_ExceptionMatches(PyExc_Exception) != 0) {
            py::error_scope raised;
            PyErr_NormalizeException(&raised.type, &raised.value, &raised.trace);
            Py_XDECREF(PyObject_CallMethod(raised.value, "add_note", "s", note.c_str()));
        }
        throw py::error_already_set();
    }

    Outcome read_reply(const py::object& reply, std::span<Value> state) {
        Outcome outcome{exits::unstated};
        py::object fields = reply;
        if (PyTuple_Check(reply.ptr()) && PyTuple_Size(reply.ptr()) == 2) {
            outcome.exit = known_exit(routine_, text_of(PyTuple_GetItem(reply.ptr(), 1), "an exit after the fields"));
            fields = py::reinterpret_borrow<py::object>(PyTuple_GetItem(reply.ptr(), 0));
        }
        if (outcome.completed()) {
            const Assignments results = read_assignments(fields, routine_.fields, Bounds::open);
            std::vector<const Field*> reported;
            std::ranges::transform(results, std::back_inserter(reported), &Assignment::field);
            outcome.omitted = shape_.accept(std::move(reported));
            assign(results, state);
        }
        return outcome;
    }

    const Game& game_;
    const Routine& routine_;
    PortFunction port_;
    Repertoire repertoire_;
    ReplyShape shape_;
    std::vector<py::str> keys_;
    World world_;
    Scene scene_;
    py::object world_object_;
    py::object scene_object_;
};

class FunctionCaller final : public Caller {
public:
    FunctionCaller(Calls& calls, Unlocked& unlocked) : calls_(calls), unlocked_(unlocked) {}

    void prepare(const World& world, std::uint64_t /*noise_seed*/) override { world_ = world; }
    std::string_view lack(std::span<const Value> state) const override {
        return calls_.repertoire().lack(calls_.routine(), world_, state);
    }

    Outcome call(std::span<Value> state) override {
        Outcome outcome;
        unlocked_.locked([&] { outcome = calls_(state, world_, nullptr); });
        return outcome;
    }

    void call_all(std::span<Result> cases) override {
        unlocked_.locked([&] {
            for (Result& one : cases) {
                one.outcome = calls_(one.state, world_, nullptr);
            }
        });
    }

private:
    Calls& calls_;
    Unlocked& unlocked_;
    World world_;
};

class FunctionPlayer final : public Player {
public:
    FunctionPlayer(Calls& calls, Unlocked& unlocked) : calls_(calls), unlocked_(unlocked), cue_(calls.game()) {}

    void enter(const World& world) override { cue_.enter(world); }
    void set_scene(const Scene& scene) override { cue_.set_scene(scene); }
    void read(std::span<Value> state) override { std::ranges::copy(state_, state.begin()); }

    void start(std::span<const Value> state) override {
        state_.assign(state.begin(), state.end());
        cue_.start(state);
    }

    std::string_view lack(const Scene& scene, std::span<const Value> before,
                          const std::optional<Input>& input) const override {
        return calls_.repertoire().lack(cue_.world(), scene, before, input);
    }

    Outcome step(const Input& input, std::vector<std::string>* /*why*/) override {
        Outcome outcome;
        const Scene scene = cue_.scene();
        unlocked_.locked([&] { outcome = calls_(state_, cue_.world(), &input, scene); });
        cue_.step();
        return outcome;
    }

private:
    Calls& calls_;
    Unlocked& unlocked_;
    SceneCue cue_;
    Values state_;
};

/// For the thread that gave up the lock, and no other.
class FunctionSide final : public Side {
public:
    FunctionSide(std::string name, const Routine& routine, Calls& calls, Unlocked& unlocked)
        : name_(std::move(name)), routine_(routine), calls_(calls), unlocked_(unlocked) {}

    std::string name() const override { return name_; }
    bool has(const Routine& routine) const override { return &routine == &routine_; }
    std::vector<std::string> notes() const override { return calls_.repertoire().notes(); }
    World playable(World world) const override { return calls_.repertoire().playable(world); }
    void make_playable(std::span<Value> start, Random& random) const override {
        calls_.repertoire().make_playable(start, random);
    }
    std::unique_ptr<Player> player() const override { return std::make_unique<FunctionPlayer>(calls_, unlocked_); }
    std::unique_ptr<Caller> caller(const Routine& /*routine*/) const override {
        return std::make_unique<FunctionCaller>(calls_, unlocked_);
    }

private:
    std::string name_;
    const Routine& routine_;
    Calls& calls_;
    Unlocked& unlocked_;
};

Target one_routine(const std::string& text, BindingFiles& bindings) {
    const Target target = parse_target(text, all_games(), bindings);
    const std::vector<Routine>& routines = target.game->routines;
    if (target.routine == nullptr && routines.size() != 1) {
        throw Error(fmt::format("{}: a function ports one routine, so add a / and one of: {}", text,
                                fmt::join(names_of(routines), ", ")));
    }
    return {target.game, target.routine != nullptr ? target.routine : &routines.front()};
}

/// The other sides start processes and handle signals, which is not for a library to do.
void require_side_within_process(const std::string& name) {
    if (name != "reference" && name != "stub" && !name.starts_with("rom:")) {
        throw Error(unknown_name("original", name, {"reference", "stub", "rom:FILE"}));
    }
}

void warn(std::span<const std::string> warnings) {
    constexpr int users_frame = 2;
    for (const std::string& warning : warnings) {
        if (PyErr_WarnEx(PyExc_UserWarning, valid_utf8(warning).c_str(), users_frame) != 0) {
            throw py::error_already_set();
        }
    }
}

/// `world` is null for generated ones. What the function raises passes through.
py::tuple verify_function(const py::object& target, const py::object& function, const std::string& name,
                          const py::object& wrap_world, const py::object& wrap_scene, const py::object& original,
                          const GameWorld* world, std::optional<std::uint64_t> cases, std::uint64_t seed,
                          const py::object& save, const Declaration::Names& actions, const Declaration::Names& groups,
                          const Declaration::Names& kinds, bool takes_scenes) {
    const std::string target_name = path_of(target);
    const std::string original_name = path_of(original);
    const auto save_path = save.is_none() ? std::nullopt : std::optional<std::filesystem::path>(path_of(save));
    require_side_within_process(original_name);
    BindingFiles bindings;
    const auto [game, routine] = without_lock([&](const Poll&) { return one_routine(target_name, bindings); });
    VerifyOptions options{.cases = cases, .seed = seed};
    if (world != nullptr) {
        options.world = world->of(*game);
    }
    if (takes_scenes && !game->write_scene) {
        throw Error(game->name + " has no scenes");
    }
    Calls calls(*game, *routine, {name, function, wrap_world, wrap_scene, {actions, groups, kinds, takes_scenes}});

    std::string json;
    std::string text;
    std::optional<std::filesystem::path> saved;
    {
        Unlocked unlocked;
        SideChoice choice(original_name, all_games());
        unlocked.locked([&] { warn(choice.warnings()); });
        const FunctionSide side(name, *routine, calls, unlocked);
        const Verification run{.checks = {verify(*game, *routine, choice.require(*game, *routine), side, options)},
                               .list_missed_branches = true};
        json = report::verify_json(run);
        text = report::verify_text(run);
        if (save_path && run.checks.front().failure) {
            saved = save_failure(run.checks.front(), run.checks.front().failure->shrunk, *save_path);
        }
    }
    return py::make_tuple(json, valid_utf8(text), path_object(saved.value_or("")));
}

}  // namespace

void define_verify(py::module_& module) {
    module.def("verify", verify_function);
}

}  // namespace lockstep::python
