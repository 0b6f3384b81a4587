// Where the Bug-Byte release of Manic Miner keeps things, and a cavern in the game's own form.
#pragma once

#include <span>

#include "manic_miner/game.hpp"

namespace lockstep::games::manic_miner {

namespace at {
inline constexpr cpu::Address working_attributes = 23552;
inline constexpr cpu::Address lasting_attributes = 24064;
inline constexpr cpu::Address working_pixels = 24576;
inline constexpr cpu::Address lasting_pixels = 28672;
inline constexpr cpu::Address program = 32768;

// The second half of a cavern's data is copied here, and used in place.
inline constexpr cpu::Address variables = 32768;
inline constexpr cpu::Address name = 32768;
inline constexpr cpu::Address tiles = 32800;
inline constexpr cpu::Address doubled_y = 32872;
inline constexpr cpu::Address anim = 32873;
inline constexpr cpu::Address motion = 32874;
inline constexpr cpu::Address airborne = 32875;
inline constexpr cpu::Address willy_cell = 32876;
inline constexpr cpu::Address jump_counter = 32878;
inline constexpr cpu::Address conveyor = 32879;
inline constexpr cpu::Address items = 32885;
inline constexpr cpu::Address portal_attribute = 32911;
inline constexpr cpu::Address portal_sprite = 32912;
inline constexpr cpu::Address portal_cell = 32944;
inline constexpr cpu::Address item_pixels = 32948;
inline constexpr cpu::Address air = 32956;
inline constexpr cpu::Address clock = 32957;
inline constexpr cpu::Address horizontal_guardians = 32958;
inline constexpr cpu::Address special_state = 32987;
inline constexpr cpu::Address special_y = 32988;
inline constexpr cpu::Address vertical_guardians = 32989;
inline constexpr cpu::Address eugene_sprite = 32992;
inline constexpr cpu::Address guardian_sprites = 33024;

inline constexpr cpu::Address willy_sprites = 33280;
inline constexpr cpu::Address cavern_number = 33799;
inline constexpr cpu::Address score = 33833;
inline constexpr cpu::Address lives = 33879;
inline constexpr cpu::Address has_joystick = 33881;
inline constexpr cpu::Address demo = 33882;
inline constexpr cpu::Address stack_top = 40190;
inline constexpr cpu::Address picture = 40960;
inline constexpr cpu::Address caverns = 45056;

inline constexpr cpu::Address title_screen = 34252;
inline constexpr cpu::Address enter_cavern = 34449;
inline constexpr cpu::Address main_loop = 34574;
inline constexpr cpu::Address after_death = 34722;
inline constexpr cpu::Address end_of_play = 34845;  ///< The rest of the loop is music, the demo and cheats.
inline constexpr cpu::Address end_of_music = 34911;
inline constexpr cpu::Address lose_life = 35071;
inline constexpr cpu::Address move_willy = 35515;
inline constexpr cpu::Address next_cavern = 36904;
inline constexpr cpu::Address end_of_code = 37708;
}  // namespace at

inline constexpr std::uint32_t address_space = 0x10000;
inline constexpr std::uint32_t cavern_size = 1024;
inline constexpr std::uint32_t variables_size = cavern_size - port::cell_count;
inline constexpr std::uint32_t to_lasting_pixels = at::lasting_pixels - at::working_pixels;
inline constexpr u8 end_of_list = 255;
inline constexpr std::uint32_t item_size = 5;
inline constexpr std::uint32_t guardian_size = 7;

/// The Spectrum's 64K.
using Ram = std::span<u8, address_space>;
using ConstRam = std::span<const u8, address_space>;

inline Ram ram_of(cpu::Machine& machine) {
    return Ram(machine.memory().bytes(0, address_space));
}

inline cpu::Address word_at(ConstRam ram, cpu::Address address) {
    return ram[address] + 256U * ram[address + 1];
}

/// From the start of a pixel buffer to a cell's top line. Each further line is a page on.
constexpr std::size_t pixel_offset(std::size_t cell) {
    return cell / 256 * 2048 + cell % 256;
}

/// In the working copy, like pixel_address, but for the shift.
constexpr u16 attribute_address(std::size_t cell, i8 page_shift = 0) {
    return wrapping_add(wrap<u16>(at::working_attributes + cell), 256 * page_shift);
}

constexpr u16 pixel_address(std::size_t cell, i8 page_shift = 0) {
    return wrapping_add(wrap<u16>(at::working_pixels + pixel_offset(cell)), 256 * page_shift);
}

constexpr std::size_t picture_offset(std::size_t column, std::size_t line) {
    return cell_at(column, line / port::cell_height) + line % port::cell_height * 256;
}

constexpr cpu::Address cavern_address(u8 number) {
    return at::caverns + number * cavern_size;
}

port::Screen read_lasting_screen(ConstRam ram);
void write_lasting_screen(const port::Screen& screen, Ram ram);

/// Sets the variables, Willy's sprites and the cavern's number, as they are on entering it.
void write_variables(const Cavern& cavern, Ram ram);

/// Puts a cavern among the game's twenty, for the game's own code to enter.
void store_cavern(const Cavern& cavern, Ram ram);

}  // namespace lockstep::games::manic_miner
