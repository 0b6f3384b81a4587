// Mario's moves, bins and measure of progress.
#include <array>
#include <bit>
#include <cmath>
#include <mutex>
#include <numeric>

#include "core_space.hpp"
#include "sm64/game.hpp"

namespace lockstep::games::sm64 {
namespace {

/// Each is an eighth of a turn to the left of the one before.
constexpr std::array<std::string_view, 8> headings{"forward",  "forward_left",   "left",  "backward_left",
                                                   "backward", "backward_right", "right", "forward_right"};
constexpr i32 eighth_turn = 0x2000;
constexpr i32 stick_step = 0x100;

/// Past full tilt, and within the reach of a real pad. The game takes 6 off each axis.
i32 raw_axis(port::Float share) {
    const auto tilt = static_cast<i32>(std::lround(share.value() * 68));
    if (std::abs(tilt) < 2) {
        return 0;
    }
    return tilt < 0 ? tilt - 6 : tilt + 6;
}

/// After how many frames all that depends on `global_timer` repeats; 0 if that is never, or too late to matter.
u32 period_of(const port::Mesh& mesh) {
    constexpr u64 longest = 1U << 24U;
    constexpr u64 turn = 0x10000;
    u64 period = 4;  // The wind's.
    for (const port::Object& object : mesh.objects) {
        if (!object.path) {
            continue;
        }
        const auto& [velocity, pitch, yaw, roll] = object.path->motion;
        if (!object.path->poses.empty()) {
            period = std::lcm(period, object.path->poses.size());
        } else if (velocity == port::Vec3{}) {
            period = std::lcm(period, turn / std::gcd(turn, wrap<u16>(pitch.units | yaw.units | roll.units)));
        } else {
            return 0;
        }
        if (period > longest) {
            return 0;
        }
    }
    // Hoot goes by how long ago he was let go.
    const auto hoots = std::ranges::count(mesh.environment.actors, port::Interaction::hoot, &port::Actor::interaction);
    return hoots == 0 ? wrap<u32>(period) : 0;
}

/// A search plays the same moments of a moving world over and over, and to load a scene costs far more than a frame.
class SceneCache {
public:
    explicit SceneCache(const port::World& world) : world_(world), slots_(world.moves() ? room_for(world) : 0) {}

    /// For the frame that starts with that timer. Empty if it is not kept, and the frame then loads its own.
    const Scene& scene_for(u32 timer) {
        Slot& slot = slots_[timer % slots_.size()];
        std::call_once(slot.filled, [&] {
            slot.timer = timer;
            slot.scene = load(timer);
        });
        return slot.timer == timer ? slot.scene : none_;
    }

private:
    struct Slot {
        std::once_flag filled;
        u32 timer = 0;
        Scene scene;
    };

    static std::size_t room_for(const port::World& world) {
        constexpr std::size_t most_bytes = 64U << 20U;
        const port::WorldView view(world, world.scene());
        return std::max<std::size_t>(most_bytes / (loaded_size(view, world.scene()) + loaded_size(view.environment())),
                                     1);
    }

    Scene load(u32 timer) const try { return Scene::of(world_.scene_after(timer + 1)); } catch (const port::Halt&) {
        return {};
    }

    const port::World& world_;
    std::vector<Slot> slots_;
    Scene none_;
};

class MarioSpace final : public CoreSpace<port::State> {
public:
    MarioSpace(const Game& game, const World& world)
        : CoreSpace(game, world),
          level_(this->world().as<port::World>()),
          period_(period_of(level_.mesh())),
          scenes_(level_) {
        for (std::size_t i = 0; i < sticks_.size(); ++i) {
            const port::Angle yaw(static_cast<i32>(i) * stick_step);
            sticks_[i] = {raw_axis(port::sine(yaw)), -raw_axis(port::cosine(yaw))};
        }
    }

    search::Advice advice() const override {
        return {.moves = "none|a|z|b+forward|backward|left|right|forward_left|forward_right?,a+z+forward|backward?",
                .bins = "x/400,y/100,z/400,forward_vel/4,face_yaw/8192,action",
                .kinds = "action",
                .headings = {headings.begin(), headings.end()},
                .forgotten = {"intended_mag", "intended_yaw", "global_timer"},
                .scattershot_share = 10};
    }

    search::Played step(std::byte* state, const Input& input) const override {
        return level_.moves() ? step_in(scenes_.scene_for(phase_of(as_state(state))), state, input)
                              : step_in({}, state, input);
    }

    void steer(const std::byte* state, std::size_t heading, Input& input) const override {
        const port::State& mario = as_state(state);
        const i32 forward = steers_by_axes(mario.action) ? port::half_turn.units : mario.face_yaw.units - input.axes[2];
        const i32 yaw = forward + static_cast<i32>(heading) * eighth_turn;
        const auto& [x, y] = sticks_[wrap<u16>(yaw + stick_step / 2) / stick_step];
        input.axes[0] = x;
        input.axes[1] = y;
    }

    void forget(std::byte* state) const override {
        port::State& mario = as_state(state);
        mario.intended_mag = 0;
        mario.intended_yaw = {};
        mario.global_timer = phase_of(mario);
    }

    /// It is 0 for a state on still ground with nothing in hand.
    u64 bin_detail(const std::byte* state) const override {
        constexpr u32 frames_a_bin = 8;  // So that waiting for a platform counts as getting somewhere.
        const port::State& mario = as_state(state);
        u64 detail = 0;
        const auto add = [&](auto value) { detail = detail * 251 + wrap<u32>(value); };
        if (level_.moves()) {
            add(phase_of(mario) / frames_a_bin);
            add(mario.platform + 1);
        }
        if (!level_.environment().actors.empty()) {
            add(mario.held_object + 1);
            add(mario.used_object + 1);
            add(mario.flags.word & 0x1FU);  // His caps.
        }
        add(steers_by_axes(mario.action) ? mario.face_pitch.units / 0x1000 : 0);
        add(mario.cannon_aim / 0x1000);
        return detail;
    }

    double measure(const std::byte* state) const override { return -std::abs(as_state(state).forward_vel.value()); }

private:
    /// The least timer that has the same future.
    u32 phase_of(const port::State& mario) const {
        // No route takes a smaller timer to where it wraps, which a period of poses does not survive.
        const bool repeats = period_ != 0 && (std::has_single_bit(period_) || mario.global_timer < 1U << 31U);
        return repeats ? mario.global_timer % period_ : mario.global_timer;
    }

    const port::World& level_;
    u32 period_;
    mutable SceneCache scenes_;
    std::array<std::array<i32, 2>, 0x10000 / stick_step> sticks_{};
};

}  // namespace

std::unique_ptr<search::Space> search_space(const Game& game, const World& world) {
    return std::make_unique<MarioSpace>(game, world);
}

}  // namespace lockstep::games::sm64
