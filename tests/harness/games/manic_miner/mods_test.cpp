// Caverns with the odd values that mods have.
#include <gmock/gmock.h>

#include "formats/file.hpp"
#include "formats/scenario_file.hpp"
#include "formats/state_json.hpp"
#include "formats/world_file.hpp"
#include "games/games.hpp"
#include "lockstep/manic_miner/step.hpp"
#include "manic_miner/machine/binding.hpp"
#include "sides/sides.hpp"
#include "support/outside_files.hpp"

namespace lockstep::games::manic_miner {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Memory = std::vector<u8>;

const Game& miner() {
    return find_game("manic-miner");
}

/// `variable` is the address that the byte has in play.
u8& stored(Memory& memory, u8 number, cpu::Address variable) {
    return memory[cavern_address(number) + variables_size + variable - at::variables];
}

/// By way of its file.
World imported(const Memory& memory, u8 number) {
    const std::string text = world_text(miner(), World::of(load_cavern(ConstRam(memory), number)));
    return read_world(miner(), JsonDocument(text, "mod.json").root());
}

/// One of our own caverns in the game's form, with some bytes changed.
World mod(std::initializer_list<std::pair<cpu::Address, u8>> pokes) {
    const World world = read_world(miner(), "tests/recordings/manic-miner/worlds/winding-house.json");
    Memory memory(address_space);
    store_cavern(world.as<Cavern>(), Ram(memory));
    for (const auto& [variable, value] : pokes) {
        stored(memory, 8, variable) = value;
    }
    return imported(memory, 8);
}

port::State after_a_frame(const World& world) {
    port::State state = port::start(world.as<Cavern>());
    EXPECT_EQ(port::step(state, world.as<Cavern>(), {}), port::Status::ok);
    return state;
}

TEST(ManicMinerMod, AVerticalGuardianKeepsItsFrame) {
    EXPECT_EQ(port::start(mod({{at::vertical_guardians + 1, 5}}).as<Cavern>()).vertical[0].frame, 5);
    EXPECT_EQ(after_a_frame(mod({{at::vertical_guardians + 1, 5}})).vertical[0].frame, 2);
    EXPECT_EQ(after_a_frame(mod({{at::vertical_guardians + 1, 7}})).vertical[0].frame, 8);
}

TEST(ManicMinerMod, AConveyorAimedAtTheRomAnimatesNoCell) {
    const World still = mod({{at::conveyor + 2, 0x20}});
    EXPECT_TRUE(after_a_frame(still).lasting == port::start(still.as<Cavern>()).lasting);
    EXPECT_FALSE(after_a_frame(mod({})).lasting == port::start(still.as<Cavern>()).lasting);
}

TEST(ManicMinerMod, AnOddStartIsTheDefaultAndReadsBack) {
    const World world = mod({{at::anim, 6},
                             {at::motion, 3},
                             {at::airborne, 1},
                             {at::jump_counter, 4},
                             {at::willy_cell, 34},
                             {at::willy_cell + 1, 92},
                             {at::air, 200}});
    Scenario scenario{.game = &miner(), .world = world};
    scenario.start = read_start(miner(), world, JsonDocument("{}", "").root(), "start");
    const StateView start(miner().fields, scenario.start);
    EXPECT_THAT((std::array{start["anim"], start["moving"], start["airborne"], start["jump_counter"], start["cell_y"],
                            start["air"]}),
                ::testing::ElementsAre(6, 1, 1, 4, 1, 200));
    EXPECT_EQ(read_start(miner(), world, JsonDocument(scenario_text(scenario, ""), "").root(), "start"),
              scenario.start);
}

TEST(ManicMinerMod, WhatCannotBeModelledIsRefusedByName) {
    const auto expect_refusal = [](std::initializer_list<std::pair<cpu::Address, u8>> pokes, const char* cause) {
        EXPECT_THAT([&] { mod(pokes); }, ThrowsMessage<Error>(HasSubstr(cause)));
    };
    expect_refusal({{at::conveyor + 2, 129}}, "at 53872 cannot be modelled: the conveyor's animation");
    expect_refusal({{at::doubled_y, 9}}, "Willy's doubled y is odd");
    expect_refusal({{at::motion, 4}}, "Willy's direction");
    expect_refusal({{at::willy_cell + 1, 91}}, "Willy's cell");
    expect_refusal({{at::air, 36}}, "the air is empty");
    expect_refusal({{at::items + 2, 0}}, "an item's cell");
    expect_refusal({{at::horizontal_guardians + 3, 0}}, "a horizontal guardian is not drawn on the screen");
    expect_refusal({{at::portal_attribute - 1, 3}}, "no 255 ends the items after 5");
}

/// Mostly a value near the old one, since a wild address is refused or ends the play at once.
void change_at_random(Memory& memory, u8 number, Random& random) {
    const auto record = [&](cpu::Address first, std::uint32_t size) {
        return first + size * random.between<u32>(0, 3);
    };
    const auto variable = random.pick<cpu::Address>({
        at::tiles + 9 * random.between<u32>(0, 7),
        at::doubled_y + random.between<u32>(0, 6),
        at::conveyor + random.between<u32>(0, 3),
        record(at::items, item_size) + random.between<u32>(0, 3),
        at::portal_cell + random.between<u32>(0, 3),
        record(at::horizontal_guardians, guardian_size) + random.between<u32>(0, 6),
        record(at::vertical_guardians, guardian_size) + random.between<u32>(0, 6),
        random.pick({at::air, at::clock, at::special_state, at::special_y, at::portal_attribute}),
        at::variables + random.between<u32>(0, variables_size - 1),
    });
    u8& byte = stored(memory, number, variable);
    byte = wrap<u8>(
        random.pick({byte + random.between(-4, 4), byte + random.between(-32, 32), random.between(0, 9),
                     random.between(0, 255), int{stored(memory, number, at::tiles + 9 * random.between<u32>(0, 7))}}));
    if (random.one_in(4)) {
        memory[cavern_address(number) + random.below(port::cell_count)] = random.between<u8>(0, 255);
    }
}

/// The bytes of the game's variables that the state decides.
void expect_in_memory(const port::State& state, const Cavern& cavern, ConstRam ram) {
    const port::Willy& willy = state.willy;
    const u16 cell = attribute_address(cell_at(willy.cell_x, willy.cell_y));
    EXPECT_THAT(ram.subspan(at::doubled_y, 7),
                ::testing::ElementsAre(2 * willy.y, willy.anim, static_cast<int>(willy.facing) + (willy.moving ? 2 : 0),
                                       willy.airborne, cell % 256, cell / 256, willy.jump_counter));
    EXPECT_THAT(ram.subspan(at::air, 2), ::testing::ElementsAre(state.air, state.clock));
    EXPECT_EQ(bit_is_set(ram[at::portal_attribute], 7), state.portal_open);
    EXPECT_EQ(std::stoul(std::string(&ram[at::score], &ram[at::score + 6])), state.score);
    for (std::size_t slot = 0; slot < port::guardian_slots; ++slot) {
        if (const port::HorizontalPose& pose = state.horizontal[slot]; cavern.horizontal_guardians[slot]) {
            const auto record = ram.subspan(at::horizontal_guardians + slot * guardian_size);
            EXPECT_EQ(std::pair(record[1], record[4]), std::pair(wrap<u8>(cell_at(pose.x, pose.y)), pose.frame));
        }
        if (const port::VerticalPose& pose = state.vertical[slot]; cavern.vertical_guardians[slot]) {
            EXPECT_THAT(ram.subspan(at::vertical_guardians + slot * guardian_size + 1, 4),
                        ::testing::ElementsAre(pose.frame, pose.y, pose.x, as_unsigned(pose.dy)));
        }
    }
    EXPECT_TRUE(read_lasting_screen(ram) == state.lasting);
}

// `rom:` is handed the imported world, so it could not show what an import loses. Here the game also enters the
// cavern by itself, from the mod's own bytes, with noise for the Spectrum's ROM.
TEST(ManicMinerMod, RandomModsPlayAsOnTheRealCode) {
    SKIP_WITHOUT_ROM("LOCKSTEP_MANIC_MINER_ROM");
    const Rom rom = miner().recognise(bytes_of(read_file(testing::environment("LOCKSTEP_MANIC_MINER_ROM")))).value();
    const auto machine = cpu::open(cpu::Kind::z80, rom.binding->regions);
    const auto side = machine_side(miner(), {"rom", rom.binding});
    const std::array players{side->player(), miner().reference_player()};
    constexpr int mods = 200;
    int played = 0;
    for (int seed = 0; seed < mods && !HasFailure(); ++seed) {
        SCOPED_TRACE(seed);
        Random random(as_unsigned(seed));
        Memory memory(address_space);
        std::generate_n(memory.begin(), 16384, [&] { return random.between<u8>(0, 255); });
        for (const Contents& contents : rom.binding->contents) {
            std::ranges::copy(contents.bytes, &memory[contents.at]);
        }
        const auto number = memory[at::cavern_number] = random.between<u8>(0, port::cavern::count - 1);
        memory[at::demo] = 0;
        std::fill_n(&memory[at::score], 6, '0');
        for (int changes = random.between(1, 6); changes > 0; --changes) {
            change_at_random(memory, number, random);
        }
        World world;
        try {
            world = imported(memory, number);
        } catch (const Error& error) {
            EXPECT_THAT(error.what(), HasSubstr("cannot be modelled"));
            continue;
        }
        machine->load(0, memory);
        machine->registers()[machine->architecture().stack_pointer] = at::stack_top;
        ASSERT_EQ(machine->call({.entry = at::enter_cavern, .exits = {&at::main_loop, 1}}).stop, cpu::Stop::exit);
        Console console{*machine, world, cpu::default_budget};
        const auto& cavern = world.as<Cavern>();
        port::State state = port::start(cavern);
        std::array<Values, 2> rows{miner().default_start(world), miner().default_start(world)};
        for (const auto& player : players) {
            player->enter(world);
            player->start(rows[0]);
        }
        Input input;
        for (int frame = 0; frame < 60 && state.outcome == port::Outcome::alive && !HasFailure(); ++frame, ++played) {
            input.buttons = random.one_in(6) ? random.between<u32>(0, 7) : input.buttons;
            if (port::step(state, cavern, buttons_of(input)) != port::Status::ok) {
                break;
            }
            EXPECT_EQ(rom.binding->frame->play(console, input).exit, exit_for(state.outcome));
            expect_in_memory(state, cavern, ram_of(*machine));
            for (std::size_t i = 0; i < players.size(); ++i) {
                players[i]->step(input, nullptr);
                players[i]->read(rows[i]);
            }
            EXPECT_TRUE(rows[0] == rows[1]) << "frame " << frame;
        }
    }
    EXPECT_GT(played, 20 * mods);
}

}  // namespace
}  // namespace lockstep::games::manic_miner
