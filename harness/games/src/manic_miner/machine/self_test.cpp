#include <fmt/format.h>

#include "manic_miner/machine/rom.hpp"

namespace lockstep::games::manic_miner {

void self_test(const Binding& binding) {
    const auto require = [](bool holds, std::string_view cause) {
        if (!holds) {
            throw Error(fmt::format("a modified Manic Miner that fails the self-test: {}", cause));
        }
    };
    const auto machine = cpu::open(binding.cpu, binding.regions);
    const Ram ram = ram_of(*machine);
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
        Random random(seed);
        Cavern cavern = generate_world(random).as<Cavern>();
        cavern.air = most_air;
        for (const Contents& contents : binding.contents) {
            machine->load(contents.at, contents.bytes);
        }
        store_cavern(cavern, ram);
        ram[at::demo] = 0;
        machine->registers()[machine->architecture().stack_pointer] = at::stack_top;
        require(machine->call({.entry = at::enter_cavern, .exits = {&at::main_loop, 1}}).stop == cpu::Stop::exit,
                "entering a cavern does not lead to the main loop");
        require(read_lasting_screen(ram) == port::start(cavern).lasting,
                "it does not draw a cavern from the original's format");
        require(ram[at::doubled_y] == 2 * cavern.willy.y && ram[at::portal_attribute] == cavern.portal.attribute,
                "its variables are not where the original keeps them");

        Console console{*machine, World::of(cavern), cpu::default_budget};
        require(binding.frame->play(console, {}).completed(), "a pass of its main loop does not end");
    }
}

}  // namespace lockstep::games::manic_miner
