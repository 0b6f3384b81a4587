// Mario's moves, bins and measure of progress.
#include <array>
#include <cmath>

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

class MarioSpace final : public CoreSpace<port::State> {
public:
    MarioSpace(const Game& game, const World& world) : CoreSpace(game, world) {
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

    void steer(const std::byte* state, std::size_t heading, Input& input) const override {
        const i32 yaw = as_state(state).face_yaw.units + static_cast<i32>(heading) * eighth_turn - input.axes[2];
        const auto& [x, y] = sticks_[wrap<u16>(yaw + stick_step / 2) / stick_step];
        input.axes[0] = x;
        input.axes[1] = y;
    }

    void forget(std::byte* state) const override {
        port::State& mario = as_state(state);
        mario.intended_mag = 0;
        mario.intended_yaw = {};
        mario.global_timer %= 4;  // For the wind.
    }

    double measure(const std::byte* state) const override { return -std::abs(as_state(state).forward_vel.value()); }

private:
    std::array<std::array<i32, 2>, 0x10000 / stick_step> sticks_{};
};

}  // namespace

std::unique_ptr<search::Space> search_space(const Game& game, const World& world) {
    return std::make_unique<MarioSpace>(game, world);
}

}  // namespace lockstep::games::sm64
