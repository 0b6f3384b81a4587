#include "port/port_side.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>

#include <fmt/format.h>
#include <glib.h>

#include "port/connection.hpp"
#include "sides/port_failure.hpp"
#include "sides/scene_cue.hpp"
#include "sides/sides.hpp"

namespace lockstep {

class ProcessPool {
public:
    ProcessPool(std::string name, std::chrono::seconds deadline)
        : name_(std::move(name)), words_(words_of_port(name_)), deadline_(deadline) {}
    ProcessPool(const ProcessPool&) = delete;
    ProcessPool& operator=(const ProcessPool&) = delete;

    /// They end side by side, and are then waited for in turn.
    ~ProcessPool() {
        for (const auto& [game, connection] : idle_) {
            connection->process().close_input();
        }
    }

    const std::string& name() const { return name_; }

    std::unique_ptr<Connection> take(const Game& game) {
        if (const std::scoped_lock lock(mutex_); idle_.contains(&game)) {
            return std::move(idle_.extract(&game).mapped());
        }
        return name_.starts_with(exec_prefix) ? connect_to_program(name_, words_, game, deadline_)
                                              : connect_to_library(name_, words_.front(), game, deadline_);
    }

    void give_back(const Game& game, std::unique_ptr<Connection> connection) {
        if (connection && connection->process().running()) {
            const std::scoped_lock lock(mutex_);
            idle_.emplace(&game, std::move(connection));
        }
    }

private:
    std::string name_;
    std::vector<std::string> words_;
    std::chrono::seconds deadline_;
    std::mutex mutex_;
    std::multimap<const Game*, std::unique_ptr<Connection>> idle_;
};

namespace {

/// One thread's use of the port for one routine.
class Session {
public:
    Session(ProcessPool& pool, const Game& game, ReplyShape& shape) : pool_(pool), game_(game), shape_(shape) {}
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() { pool_.give_back(game_, std::move(connection_)); }

    bool running() const { return connection_ && connection_->process().running(); }
    const std::string& port_name() const { return pool_.name(); }

    void enter(const World& world) {
        world_ = shape_.routine().needs_world ? world : World();
        connection();
    }

    std::size_t call(std::span<Result> cases) { return connection().call(shape_, cases); }
    std::size_t play(std::span<Turn> turns, Values& now) { return connection().play(shape_, turns, now); }

private:
    /// A process that has failed is replaced, and the new one is sent the world.
    Connection& connection() {
        if (!running()) {
            connection_ = pool_.take(game_);
        }
        const bool needs_own_scene = !shape_.routine().is_frame() && connection_->scene.data;
        if (world_.data && (world_.data != connection_->world.data || needs_own_scene)) {
            connection_->world = {};
            connection_->scene = {};
            connection_->set_world(shape_.routine(), world_);
            connection_->world = world_;
        }
        return *connection_;
    }

    ProcessPool& pool_;
    const Game& game_;
    ReplyShape& shape_;
    std::unique_ptr<Connection> connection_;
    World world_;
};

class PortCaller final : public Caller {
public:
    PortCaller(ProcessPool& pool, const Game& game, ReplyShape& shape, const Repertoire& repertoire)
        : routine_(shape.routine()), repertoire_(repertoire), session_(pool, game, shape) {}

    std::size_t batch_size() const override { return 128; }
    void prepare(const World& world, std::uint64_t /*noise_seed*/) override { session_.enter(world_ = world); }
    std::string_view lack(std::span<const Value> state) const override {
        return repertoire_.lack(routine_, world_, state);
    }

    Outcome call(std::span<Value> state) override {
        Result one{.state = {state.begin(), state.end()}};
        call_all({&one, 1});
        std::ranges::copy(one.state, state.begin());
        return one.outcome;
    }

    void call_all(std::span<Result> cases) override {
        while (!cases.empty()) {
            cases = cases.subspan(session_.call(cases));
        }
    }

private:
    const Routine& routine_;
    const Repertoire& repertoire_;
    Session session_;
    World world_;
};

class PortPlayer final : public Player {
public:
    PortPlayer(ProcessPool& pool, const Game& game, ReplyShape& shape, const Repertoire& repertoire,
               std::atomic<bool>& one_at_a_time)
        : game_(game),
          repertoire_(repertoire),
          session_(pool, game, shape),
          one_at_a_time_(one_at_a_time),
          cue_(game) {}

    std::size_t batch_size() const override { return 256; }
    void read(std::span<Value> state) override { std::ranges::copy(now_, state.begin()); }
    void set_scene(const Scene& scene) override { cue_.set_scene(scene); }

    std::string_view lack(const Scene& scene, std::span<const Value> before,
                          const std::optional<Input>& input) const override {
        return repertoire_.lack(cue_.world(), scene, before, input);
    }

    void enter(const World& world) override {
        cue_.enter(world);
        scene_ = {};
        session_.enter(world);
    }

    void start(std::span<const Value> state) override { play_one({.result = {.state = {state.begin(), state.end()}}}); }

    Outcome step(const Input& input, std::vector<std::string>* /*why*/) override {
        return play_one({.input = input, .result = {.state = now_}});
    }

    void play_all(std::span<Turn> turns) override {
        std::ranges::for_each(turns, [this](Turn& turn) { name_scene(turn); });
        const auto needs_a_pause = [&](const Turn& turn) { return turn.declined || needs_a_world(turn); };
        for (auto next = turns.begin(); next != turns.end();) {
            try {
                if (next->declined) {
                    throw Skipped(*next->declined);
                }
                if (needs_a_world(*next)) {
                    enter_scene(*next);
                }
                const auto end = one_at_a_time_ ? next + 1 : std::find_if(next, turns.end(), needs_a_pause);
                next += static_cast<std::ptrdiff_t>(send({next, end}));
            } catch (const Skipped& skipped) {
                next++->declined = skipped.what();
            }
            if (const Turn& last = next[-1]; !last.played || !last.result.outcome.goes_on()) {
                next = std::find_if(next, turns.end(), [](Turn& turn) { return !turn.input; });
            }
        }
    }

private:
    Outcome play_one(Turn turn) {
        play_all({&turn, 1});
        if (!turn.played) {
            throw Skipped(turn.declined.value());
        }
        return turn.result.outcome;
    }

    void name_scene(Turn& turn) try {
        if (turn.input) {
            cue_.set_scene(turn.scene);
        } else {
            cue_.start(turn.result.state, turn.scene);
        }
        turn.scene = cue_.scene();
        if (turn.input) {
            cue_.step();
        }
    } catch (const Skipped& skipped) {
        turn.declined = skipped.what();
    }

    bool needs_a_world(const Turn& turn) const { return !repertoire_.takes_scenes() && turn.scene.data != scene_.data; }

    /// A port that takes no scenes starts again in a world that has this one.
    void enter_scene(Turn& turn) {
        if (!game_.with_scene) {
            Player::set_scene(turn.scene);
        }
        scene_ = Scene::of(0);  // Should the port decline the world, it is in no scene.
        const World world = in_scene(game_, cue_.world(), turn.scene);
        session_.enter(world);
        scene_ = turn.scene;
        if (game_.constrain && (turn.input || turn.scene.data)) {  // The state may name a surface that has gone.
            game_.constrain(world, StateView(game_.fields, turn.input ? now_ : turn.result.state));
        }
        if (turn.input) {
            send_start(Values(now_));
        }
    }

    void send_start(std::span<const Value> state) {
        Turn turn{.result = {.state = {state.begin(), state.end()}}};
        send({&turn, 1});
        if (!turn.played) {
            throw Skipped(turn.declined.value());
        }
    }

    std::size_t send(std::span<Turn> turns) {
        if (turns.front().input && !session_.running()) {
            throw PortFailure(session_.port_name() + ": it has failed, and needs a new start", false);
        }
        const std::size_t done = session_.play(turns, now_);
        if (!session_.running()) {
            one_at_a_time_ = true;
        }
        return done;
    }

    const Game& game_;
    const Repertoire& repertoire_;
    Session session_;
    std::atomic<bool>& one_at_a_time_;
    SceneCue cue_;
    Scene scene_;  ///< That of the world which the port has.
    Values now_;
};

class PortSide final : public Side {
public:
    PortSide(const Game& game, std::shared_ptr<ProcessPool> pool) : game_(game), pool_(std::move(pool)) {
        constexpr std::size_t most_notes = 20;
        std::unique_ptr<Connection> first = pool_->take(game);
        if (!first->refusal.empty()) {
            throw Skipped(fmt::format("{} answered hello with an error: {}", pool_->name(), first->refusal));
        }
        try {
            repertoire_.emplace(game, first->declaration);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", pool_->name(), error.what()));
        }
        for (const std::string& offered : first->routines) {
            if (const auto routine = std::ranges::find(game.routines, offered, &Routine::name);
                routine != game.routines.end()) {
                shapes_.try_emplace(&*routine, *routine, *repertoire_);
            } else if (notes_.size() < most_notes) {
                notes_.push_back("it lists an " + unknown_name("routine", offered, names_of(game.routines)));
            }
        }
        if (shapes_.empty()) {
            throw Skipped(pool_->name() + ": " + (notes_.empty() ? "it lists no routine of the game" : notes_[0]));
        }
        std::ranges::move(repertoire_->notes(), std::back_inserter(notes_));
        pool_->give_back(game, std::move(first));
    }

    std::string name() const override { return pool_->name(); }
    std::vector<std::string> notes() const override { return notes_; }
    bool has(const Routine& routine) const override { return shapes_.contains(&routine); }
    World playable(World world) const override { return repertoire_->playable(world); }
    void make_playable(std::span<Value> start, Random& random) const override {
        repertoire_->make_playable(start, random);
    }

    std::unique_ptr<Caller> caller(const Routine& routine) const override {
        return std::make_unique<PortCaller>(*pool_, game_, shapes_.at(&routine), *repertoire_);
    }
    std::unique_ptr<Player> player() const override {
        return std::make_unique<PortPlayer>(*pool_, game_, shapes_.at(&game_.frame()), *repertoire_, one_at_a_time_);
    }

private:
    const Game& game_;
    std::shared_ptr<ProcessPool> pool_;
    std::optional<Repertoire> repertoire_;
    std::vector<std::string> notes_;
    mutable std::map<const Routine*, ReplyShape> shapes_;  ///< Each locks itself.
    mutable std::atomic<bool> one_at_a_time_ = false;      ///< It has failed on steps after the end of a run.
};

}  // namespace

std::vector<std::string> words_of_port(std::string_view side_name) {
    if (side_name.starts_with(lib_prefix) && side_name != lib_prefix) {
        return {std::string(side_name.substr(lib_prefix.size()))};
    }
    if (!side_name.starts_with(exec_prefix)) {
        return {};
    }
    // GLib expands and runs nothing, but it would take a # to begin a comment.
    constexpr char stand_in = '\1';
    std::string command(side_name.substr(exec_prefix.size()));
    std::ranges::replace(command, '#', stand_in);
    int count = 0;
    char** parsed = nullptr;
    if (g_shell_parse_argv(command.c_str(), &count, &parsed, nullptr) == FALSE) {
        throw Error(fmt::format("{}: {}", side_name,
                                command.find_first_of("\"'\\") == std::string::npos
                                    ? "expected a command after the colon"
                                    : "a quote is not closed, or a backslash has nothing after it"));
    }
    std::vector<std::string> words(parsed, parsed + count);
    g_strfreev(parsed);
    for (std::string& word : words) {
        std::ranges::replace(word, stand_in, '#');
    }
    return words;
}

std::shared_ptr<ProcessPool> process_pool(const std::string& side_name, std::chrono::seconds deadline) {
    return std::make_shared<ProcessPool>(side_name, deadline);
}

std::unique_ptr<Side> port_side(const Game& game, std::shared_ptr<ProcessPool> pool) {
    return std::make_unique<PortSide>(game, std::move(pool));
}

}  // namespace lockstep
