#include "library/library_side.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "formats/state_json.hpp"
#include "library/session.hpp"
#include "port_side.hpp"
#include "sides/port_failure.hpp"

namespace lockstep {
namespace library {
namespace {

std::unique_ptr<Session> open_session(const Library& library, const Routine& routine) {
    try {
        return std::make_unique<Session>(library, routine);
    } catch (const Error& error) {
        throw Error(
            fmt::format("{}: {}\n  while it was being loaded for {}", library.name, error.what(), library.game.name));
    }
}

/// What a caller and a player have in common.
class Runner {
protected:
    Runner(const Library& library, const Routine& routine, ReplyShape& shape)
        : library_(library), routine_(routine), shape_(shape), session_(open_session(library, routine)) {}

    const Game& game() const { return library_.game; }
    const Fields& fields() const { return routine_.fields; }
    bool loaded() const { return session_ != nullptr; }
    Session& session() { return *session_; }

    /// Adds the place to an Error's cause. A copy that has failed is not used again.
    void guarded(const auto& work, const auto& describe_case) {
        try {
            work();
        } catch (const Skipped&) {
            throw;
        } catch (const Error& error) {
            const std::string world = world_.path.empty() ? "a generated world" : world_.path.string();
            const std::string message =
                fmt::format("{}: {}\n  routine: {}/{}{}\n  {}", library_.name, error.what(), game().name, routine_.name,
                            routine_.needs_world ? ", in " + world : "", describe_case());
            session_.reset();
            throw PortFailure(message, error);
        }
    }

    void set_world(const World& world) {
        world_ = world;
        get_ready();
    }

    void get_ready() {
        if (!loaded()) {
            session_ = open_session(library_, routine_);
        }
        guarded([&] { session_->set_world(world_); }, [] { return "while it was taking that world"; });
    }

    Outcome take_outcome(std::span<Value> state) {
        const Session::Reply reply = session_->take_result(state);
        Outcome outcome{.exit = reply.exit};
        if (outcome.completed()) {
            if (reply.is_set != accepted_) {
                omitted_ = shape_.accept(session_->fields_set(reply));
                accepted_ = reply.is_set;
            }
            outcome.omitted = omitted_;
        } else {
            outcome.cause = reply.cause;
        }
        return outcome;
    }

private:
    const Library& library_;
    const Routine& routine_;
    ReplyShape& shape_;
    std::unique_ptr<Session> session_;
    World world_;
    std::optional<std::string> accepted_;
    const std::vector<std::size_t>* omitted_ = nullptr;
};

class LibraryCaller final : public BatchCaller, private Runner {
public:
    LibraryCaller(const Library& library, const Routine& routine, ReplyShape& shape)
        : Runner(library, routine, shape) {}

    void prepare(const World& world, std::uint64_t /*noise_seed*/) override { set_world(world); }

    void call_all(std::span<Result> cases) override {
        const auto case_line = [&](std::size_t index) {
            return "state: " + state_json(fields(), cases[std::min(index, cases.size() - 1)].state);
        };
        if (cases.empty()) {
            return;
        }
        get_ready();
        guarded(
            [&] {
                session().ask(
                    Op::calls, cases.size(), [&](std::size_t i) -> auto& { return cases[i].state; });
            },
            [&] { return case_line(session().last_case()); });
        for (std::size_t i = 0; i < cases.size(); ++i) {
            after_ = cases[i].state;
            guarded([&] { cases[i].outcome = take_outcome(after_); }, [&] { return case_line(i); });
            cases[i].state.swap(after_);
        }
    }

private:
    Values after_;
};

class LibraryPlayer final : public Player, private Runner {
public:
    LibraryPlayer(const Library& library, ReplyShape& shape) : Runner(library, library.game.frame(), shape) {}

    void enter(const World& world) override { set_world(world); }

    void start(std::span<const Value> state) override {
        now_.assign(state.begin(), state.end());
        frame_ = 0;
        get_ready();
        guarded(
            [&] {
                session().ask(Op::start, 1, [&](std::size_t) { return state; });
                after_ = now_;
                session().take_result(after_);
                require_loaded_as_given(fields(), state, after_);
            },
            [&] { return "start: " + state_json(fields(), state); });
    }

    Outcome step(const Input& input, std::vector<std::string>* /*why*/) override {
        controls_.clear();
        for (std::size_t button = 0; button < game().buttons.size(); ++button) {
            controls_.push_back(input.holds(button) ? 1 : 0);
        }
        controls_.insert(controls_.end(), input.axes.begin(), input.axes.begin() + game().axes.slots());
        ++frame_;
        after_ = now_;
        Outcome outcome;
        guarded(
            [&] {
                if (!loaded()) {
                    throw Error("it has failed, and needs a new start");
                }
                session().ask(
                    Op::step, 1, [&](std::size_t) -> auto& { return controls_; });
                outcome = take_outcome(after_);
            },
            [&] {
                return fmt::format("frame: {}\n  input: {{{}}}\n  state before: {}", frame_,
                                   fmt::join(input_members(game(), input), ", "), known_state());
            });
        if (outcome.completed()) {
            now_.swap(after_);
            omitted_slots_ = outcome.omitted;
        }
        return outcome;
    }

    void read(std::span<Value> state) override { std::ranges::copy(now_, state.begin()); }

private:
    /// After the first frame, the fields that the library does not report are no longer known.
    std::string known_state() const {
        const auto known = [&](const Field& field) {
            return frame_ == 1 || omitted_slots_ == nullptr || !std::ranges::binary_search(*omitted_slots_, field.slot);
        };
        return state_json(fields().where(known), now_);
    }

    Values now_;
    Values after_;
    Values controls_;
    const std::vector<std::size_t>* omitted_slots_ = nullptr;
    std::size_t frame_ = 0;
};

class LibrarySide final : public PortSide {
public:
    explicit LibrarySide(Library library) : library_(std::move(library)) {
        const Game& game = library_.game;
        take_routines(game, open_session(library_, game.routines.front())->routines());
    }

    std::string name() const override { return library_.name; }
    std::unique_ptr<Caller> caller(const Routine& routine) const override {
        return std::make_unique<LibraryCaller>(library_, routine, shape_of(routine));
    }
    std::unique_ptr<Player> player() const override {
        return std::make_unique<LibraryPlayer>(library_, shape_of(library_.game.frame()));
    }

private:
    Library library_;
};

}  // namespace
}  // namespace library

std::unique_ptr<Side> library_side(const Game& game, const std::string& file, std::chrono::seconds deadline) {
    // Given a bare name, the loader would search the system's folders instead of this one.
    return std::make_unique<library::LibrarySide>(
        library::Library{game, "lib:" + file, std::filesystem::absolute(file), deadline});
}

}  // namespace lockstep
