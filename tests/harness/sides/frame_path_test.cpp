// The path through a frame's machine code, on a game small enough to need no ROM.
#include <gmock/gmock.h>

#include "model/binding.hpp"
#include "sides/sides.hpp"

namespace lockstep {
namespace {

TEST(FramePath, GoesThroughEveryCallAndMarksTheLastWriterOfEachField) {
    Game game;
    game.fields.add({.name = "x"});
    game.fields.add({.name = "y"});
    Binding binding{.cpu = cpu::Kind::z80, .regions = {{0x100, 0x100, false}, {0x8000, 0x100, true}}};
    // At 0x100: ld hl,x; inc (hl); inc hl; inc (hl); ret. At 0x107: dec (hl); ret.
    binding.contents = {{0x100, {0x21, 0x00, 0x80, 0x34, 0x23, 0x34, 0xC9, 0x35, 0xC9}}};
    binding.fields.locations = {{"x", Location::memory(0x8000)}, {"y", Location::memory(0x8001)}};
    binding.frame = {.play = [](Console& console, const Input& /*input*/) {
        console.machine.registers()[console.machine.architecture().stack_pointer] = 0x8100;
        console.machine.call({.entry = 0x100});
        console.machine.call({.entry = 0x107});
        return Outcome();
    }};
    const auto side = machine_side(game, {"tiny", std::make_shared<const Binding>(binding)});
    const auto player = side->player();
    player->enter({});

    std::vector<std::string> marks;
    for (const PathStep& step : player->path(Values{1, 2}, std::array{Input{}})) {
        marks.push_back(step.last_wrote.empty() ? "" : step.last_wrote.back());
    }
    // The first call's write to y is marked only by its address.
    EXPECT_THAT(marks, ::testing::ElementsAre("", "x", "", "0x8001", "", "y", ""));
}

}  // namespace
}  // namespace lockstep
