#include "manic_miner/whole_game/program.hpp"

#include <algorithm>

#include "manic_miner/machine/binding.hpp"
#include "stubs/image.hpp"

namespace lockstep::games::manic_miner {
namespace {

constexpr Extent between(cpu::Address from, cpu::Address to) {
    return {from, to - from};
}

/// Pairs of a count and the buttons, which end at a count of 0.
std::vector<u8> demo_at(ConstRam ram, cpu::Address address) {
    std::vector<u8> frames;
    for (; ram[address] != 0; address += 2) {
        frames.insert(frames.end(), ram[address], ram[address + 1]);
    }
    return frames;
}

}  // namespace

std::shared_ptr<const WholeProgram> whole_original(ConstRam ram) {
    constexpr u8 keys = 0xFF;
    constexpr u8 joystick = 0;
    return playable({.title = name_program(ram),
                     .memory = {ram.begin(), ram.end()},
                     // The tables of screen lines and of turns are as good as code. Between these are texts and tunes.
                     .code = {between(33536, 33816), between(at::title_screen, at::end_of_code)},
                     .entry = 33792,
                     .loop = {at::main_loop, at::end_of_play, at::lose_life, at::next_cavern, at::title_screen},
                     // No key is read twice in a pass, so keys that change during one still make a single input.
                     .key_readings = {{35840, "a", keys, 0x0A, 0x15, 0},      // O U; P I Y
                                      {35851, "a", keys, 0x15, 0x0A, 0},      // Q E T; W R
                                      {35863, "a", keys, 0x10, 0, 0},         // 5
                                      {35872, "a", keys, 0, 0x04, 0},         // 8
                                      {35887, "a", joystick, 0x02, 0x01, 0},  // the stick
                                      {35932, "a", keys, 0, 0, 0x1F},         // the bottom row
                                      {35942, "a", keys, 0, 0, 0x09},         // 0 7
                                      {35959, "a", joystick, 0, 0, 0x10}}});  // its button
}

std::shared_ptr<const WholeProgram> whole_stub() {
    const stubs::Image& image = stubs::manic_miner_whole();
    const auto label = [&](std::string_view name) { return image.address_of(name); };
    Program program{
        .title = "lockstep's own program for the Spectrum",
        .memory = std::vector<u8>(address_space),
        .code = {between(label("start"), label("end_of_code"))},
        .entry = label("start"),
        .loop = {label("main_loop"), label("end_of_play"), label("lose_life"), label("next_cavern"), label("title")},
        .key_readings = {{label("controls_read"), "e", 0, 0x02, 0x01, 0x10}}};
    std::ranges::copy(image.bytes, &program.memory[image.origin]);
    for (const stubs::Symbol& symbol : image.labels) {
        program.labels.emplace(symbol.name, symbol.address);
    }
    program.demos.emplace("two-caverns", demo_at(ConstRam(program.memory), label("demo_two_caverns")));
    return playable(std::move(program));
}

}  // namespace lockstep::games::manic_miner
