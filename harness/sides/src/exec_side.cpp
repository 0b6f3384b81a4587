// `exec:COMMAND`: a port in any language, with a process for each thread that uses it.
#include <algorithm>

#include <fmt/format.h>

#include "port_connection.hpp"
#include "port_side.hpp"
#include "sides/sides.hpp"

namespace lockstep {
namespace {

/// Keeps processes between routines, since an interpreter is slow to start.
class Connections {
public:
    Connections(const Game& game, std::string name, std::vector<std::string> words, std::chrono::seconds deadline)
        : game_(game), name_(std::move(name)), words_(std::move(words)), deadline_(deadline) {}

    const std::string& name() const { return name_; }

    std::unique_ptr<PortConnection> take() {
        if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
            std::unique_ptr<PortConnection> connection = std::move(idle_.back());
            idle_.pop_back();
            return connection;
        }
        return std::make_unique<PortConnection>(game_, name_, words_, deadline_);
    }

    void give_back(std::unique_ptr<PortConnection> connection) {
        if (connection && connection->running()) {
            const std::scoped_lock lock(mutex_);
            idle_.push_back(std::move(connection));
        }
    }

private:
    const Game& game_;
    std::string name_;
    std::vector<std::string> words_;
    std::chrono::seconds deadline_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<PortConnection>> idle_;
};

/// One thread's use of the port for one routine.
class Session {
public:
    Session(Connections& connections, const Routine& routine, ReplyShape& shape)
        : connections_(connections), routine_(routine), shape_(shape) {}
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { connections_.give_back(std::move(connection_)); }

    const Routine& routine() const { return routine_; }

    void enter(const World& world) {
        world_ = world;
        port();
    }

    /// A port that failed in an experiment is replaced.
    PortConnection& port() {
        if (!connection_ || !connection_->running()) {
            connection_ = connections_.take();
        }
        connection_->use_world(world_);
        return *connection_;
    }

    Outcome read_result(const JsonNode& reply, std::span<Value> state) {
        Outcome outcome{exits::unstated};
        if (const auto exit = reply.find("exit")) {
            outcome.exit = known_exit(routine_, exit->text());
        }
        if (outcome.completed()) {
            outcome.omitted = shape_.accept(read_state(reply["state"], routine_.fields, state, Bounds::open));
        } else if (const auto cause = reply.find("cause"); cause && cause->is_text()) {
            outcome.cause = cause->text();
        }
        return outcome;
    }

private:
    Connections& connections_;
    const Routine& routine_;
    ReplyShape& shape_;
    std::unique_ptr<PortConnection> connection_;
    World world_;
};

class ExecCaller final : public BatchCaller {
public:
    ExecCaller(Connections& connections, const Routine& routine, ReplyShape& shape)
        : session_(connections, routine, shape) {}

    void prepare(const World& world, std::uint64_t /*noise_seed*/) override { session_.enter(world); }

    void call_all(std::span<Result> cases) override {
        PortConnection& port = session_.port();
        const std::string name = json_string(session_.routine().name);
        const StateWriter writer(session_.routine().fields, port.floats());
        std::vector<std::string> requests;
        for (const Result& one : cases) {
            requests.push_back(fmt::format(R"({{"op": "call", "routine": {}, "state": {}}})", name, writer(one.state)));
        }
        port.ask(requests, [&](std::size_t index, const JsonNode& reply) {
            cases[index].outcome = session_.read_result(reply, cases[index].state);
        });
    }

private:
    Session session_;
};

class ExecPlayer final : public Player {
public:
    ExecPlayer(Connections& connections, const Game& game, ReplyShape& shape)
        : game_(game), session_(connections, game.frame(), shape) {}

    void enter(const World& world) override { session_.enter(world); }
    void read(std::span<Value> state) override { std::ranges::copy(state_, state.begin()); }

    void start(std::span<const Value> state) override {
        state_.assign(state.begin(), state.end());
        PortConnection& port = session_.port();
        const std::string request =
            fmt::format(R"({{"op": "start", "state": {}}})", StateWriter(game_.fields, port.floats())(state));
        port.offer(request, [&](const JsonNode& reply) {
            if (const auto loaded = reply.find("state")) {
                read_state(*loaded, game_.fields, state_, Bounds::open);
                require_loaded_as_given(game_.fields, state, state_);
            }
        });
    }

    Outcome step(const Input& input, std::vector<std::string>* /*why*/) override {
        const std::string request = fmt::format(R"({{"op": "step", "input": {}}})", input_json(game_, input));
        Outcome outcome;
        session_.port().ask({&request, 1},
                            [&](std::size_t, const JsonNode& reply) { outcome = session_.read_result(reply, state_); });
        return outcome;
    }

private:
    const Game& game_;
    Session session_;
    Values state_;
};

class ExecSide final : public PortSide {
public:
    ExecSide(const Game& game, std::string name, std::vector<std::string> words, std::chrono::seconds deadline)
        : game_(game), connections_(game, std::move(name), std::move(words), deadline) {
        std::unique_ptr<PortConnection> first = connections_.take();
        if (!first->refusal().empty()) {
            throw Skipped(fmt::format("{} answered hello with an error: {}", connections_.name(), first->refusal()));
        }
        take_routines(game, first->routines());
        connections_.give_back(std::move(first));
    }

    std::string name() const override { return connections_.name(); }

    std::unique_ptr<Caller> caller(const Routine& routine) const override {
        return std::make_unique<ExecCaller>(connections_, routine, shape_of(routine));
    }

    std::unique_ptr<Player> player() const override {
        return std::make_unique<ExecPlayer>(connections_, game_, shape_of(game_.frame()));
    }

private:
    const Game& game_;
    mutable Connections connections_;
};

}  // namespace

std::unique_ptr<Side> exec_side(const Game& game, const std::string& command, std::chrono::seconds deadline) {
    return std::make_unique<ExecSide>(game, "exec:" + command, split_command(command), deadline);
}

}  // namespace lockstep
