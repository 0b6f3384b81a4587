// A Mario search against the bare frames that it plays, and on two threads against one.
#include <chrono>

#include "comparison.hpp"
#include "formats/scenario_file.hpp"
#include "games/games.hpp"
#include "lockstep/sm64/step.hpp"
#include "search/search.hpp"

namespace lockstep::benchmarks {
namespace {

constexpr std::uint64_t steps = 2'000'000;

struct Frame {
    sm64::State state;
    sm64::Input pad;
};

/// Notes some of the frames that a search plays, since a frame's cost depends on where Mario is and what he does.
class Recorder final : public search::Space {
public:
    Recorder(const Space& inner, std::vector<Frame>& frames) : inner_(inner), frames_(frames) {}

    search::Played step(std::byte* state, const Input& input) const override {
        // In stretches, so that the baseline's caches and branch predictor do as well as the search's.
        if (count_++ % 16384 < 128) {
            Frame& frame = frames_.emplace_back(Frame{*reinterpret_cast<const sm64::State*>(state),
                                                      {.stick_x = wrap<i8>(input.axes[0]),
                                                       .stick_y = wrap<i8>(input.axes[1]),
                                                       .camera_yaw = sm64::Angle(input.axes[2])}});
            frame.pad.buttons.set_if(input.holds(0), sm64::Button::a);
            frame.pad.buttons.set_if(input.holds(1), sm64::Button::b);
            frame.pad.buttons.set_if(input.holds(2), sm64::Button::z);
        }
        return inner_.step(state, input);
    }

    search::Advice advice() const override { return inner_.advice(); }
    std::size_t size() const override { return inner_.size(); }
    std::vector<std::byte> meaningful_bytes() const override { return inner_.meaningful_bytes(); }
    void load(std::span<const Value> fields, std::byte* state) const override { inner_.load(fields, state); }
    void read(const std::byte* state, std::size_t field, Value* to) const override { inner_.read(state, field, to); }
    void steer(const std::byte* state, std::size_t way, Input& to) const override { inner_.steer(state, way, to); }
    void forget(std::byte* state) const override { inner_.forget(state); }
    double measure(const std::byte* state) const override { return inner_.measure(state); }

private:
    const Space& inner_;
    std::vector<Frame>& frames_;
    mutable std::uint64_t count_ = 0;
};

Scenario start_of(const std::string& name) {
    return search::cut_to(CaseReader(all_games()).scenario("tests/recordings/sm64/" + name + ".json"), 0);
}

/// Default options, and a goal that it cannot reach. Returns the frames played.
std::int64_t run_search(const Scenario& scenario, const search::Space& space, unsigned threads) {
    const auto search =
        search::open_search(scenario, space, {.goal = "forward_vel < -200 and y > 30000", .steps = steps}, threads);
    return static_cast<std::int64_t>(search->run([](const search::Progress&) { return true; }).steps);
}

Measure bare_frames(const std::string& name) {
    return [name](benchmark::State& state) {
        const Scenario scenario = start_of(name);
        std::vector<Frame> frames;
        run_search(scenario, Recorder(*scenario.game->search_space(*scenario.game, scenario.world), frames), 1);
        const auto& world = scenario.world.as<sm64::World>();
        while (state.KeepRunningBatch(static_cast<std::int64_t>(frames.size()))) {
            for (const Frame& frame : frames) {
                sm64::State mario = frame.state;
                benchmark::DoNotOptimize(sm64::step(mario, world, frame.pad));
            }
        }
        state.SetItemsProcessed(state.iterations());
    };
}

enum class Timed { by_cpu, by_clock };

Measure searching(const std::string& name, unsigned threads, Timed timed) {
    return [=](benchmark::State& state) {
        const Scenario scenario = start_of(name);
        const auto space = scenario.game->search_space(*scenario.game, scenario.world);
        const auto began = std::chrono::steady_clock::now();
        std::int64_t played = 0;
        while (state.KeepRunning()) {
            played += run_search(scenario, *space, threads);
        }
        state.SetItemsProcessed(played);
        if (timed == Timed::by_clock) {
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
            state.counters["items_per_second"] = static_cast<double>(played) / taken.count();
        }
    };
}

}  // namespace

void add_search_benchmarks() {
    const std::string stairs = "glitches/blj-stairs-through-wall";
    const std::string flat = "glitches/blj-flat";  // Frames are at their cheapest here, so the search shows most.
    compare("search_stairs", {"search", searching(stairs, 1, Timed::by_cpu)}, {"bare_frames", bare_frames(stairs)});
    compare("search_flat", {"search", searching(flat, 1, Timed::by_cpu)}, {"bare_frames", bare_frames(flat)});
    compare("search", {"2_threads", searching(stairs, 2, Timed::by_clock)},
            {"1_thread", searching(stairs, 1, Timed::by_clock)});
}

}  // namespace lockstep::benchmarks
