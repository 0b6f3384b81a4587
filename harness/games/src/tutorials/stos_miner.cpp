#include "lockstep/tutorials/stos_miner.hpp"

#include "core_game.hpp"
#include "core_space.hpp"
#include "model/art/artist.hpp"
#include "tutorials/game.hpp"

namespace lockstep::games::tutorials {
namespace {

/// The model gives him no size. He is drawn as large as Willy, from the top left.
class StosArtist final : public Artist {
public:
    StosArtist() : Artist({.stature = height}) {}

    std::optional<art::Figure> locate(const art::Reading& read) const override {
        const std::optional<art::Figure> corner = Artist::locate(read);
        if (!corner) {
            return corner;
        }
        return art::Figure{.x = corner->x + width / 2,
                           .y = corner->y + height / 2,
                           .half_width = width / 2,
                           .above = height / 2,
                           .below = height / 2,
                           .airborne = read("jumping").value_or(0) != 0 || corner->y < stos_miner::floor_y};
    }

    void draw(const World& /*world*/, const art::Camera& /*camera*/, art::Sketch& sketch) const override {
        constexpr double floor = stos_miner::floor_y + height;
        sketch.rectangle(art::Ink::solid, {0, floor, stos_miner::screen_width, floor + height / 2});
    }

private:
    static constexpr double width = 10;
    static constexpr double height = 16;
};

/// The model has so few states that breadth-first usually sees them all.
class StosSpace final : public CoreSpace<stos_miner::State> {
public:
    using CoreSpace::CoreSpace;

    search::Advice advice() const override {
        return {.moves = "left|right?+jump?", .bins = "x,y,angle,facing,speed", .kinds = "y", .breadth_first_share = 8};
    }

    bool ignores_input(const std::byte* state) const override { return as_state(state).jumping; }
};

}  // namespace

Game describe_stos_miner() {
    using stos_miner::State;
    const State& state = CoreGame<State>::state;
    constexpr Range flag{0, 1};
    CoreGame<State> game({.name = "stos-miner",
                          .title = "Let's Remake Manic Miner (STOS BASIC)",
                          .follows = "the text of Neil Halliday's tutorial, not a recording",
                          .buttons = {"left", "right", "jump"},
                          .search_space = make_space<StosSpace>,
                          .artist = std::make_shared<StosArtist>()});
    game.field({.name = "x", .about = "px", .range = Range{0, stos_miner::screen_width - 1}}, state.x);
    game.field({.name = "y", .about = "as shown, px, growing downward"}, state.y);
    game.field({.name = "height", .about = "how far the jump shows him above his real y, px", .range = Range{0, 20}},
               state.height);
    game.field({.name = "facing", .about = "0 right, 1 left", .range = flag}, state.facing);
    game.field({.name = "speed", .about = "px a frame, the way he faces", .range = flag}, state.speed);
    game.field({.name = "fall_speed", .about = "px a frame", .range = flag}, state.fall_speed);
    game.field({.name = "jumping", .about = "otherwise he is falling or standing"}, state.jumping);
    game.field(
        {.name = "angle", .about = "how far through the jump, degrees", .range = Range{0, stos_miner::last_angle}},
        state.angle);
    game.derived({.name = "picture", .about = "of the walk, 0 to 3"},
                 [](const State& shown, NoWorld /*world*/) { return walk_picture(shown); });

    game.game().place = [](const World& /*world*/, Random& random, StateView start) {
        start["x"] = random.between(0, stos_miner::screen_width - 1);
        start["y"] = random.between(0, stos_miner::floor_y);
    };
    return game.finish({.about = "One vertical blank"}, [](State& moved, NoWorld /*world*/, const Input& input) {
        return outcome_of(step(moved, {input.holds(0), input.holds(1), input.holds(2)}));
    });
}

}  // namespace lockstep::games::tutorials
