#include "manic_miner/machine/binding.hpp"

#include <algorithm>
#include <bit>

#include "machine_code.hpp"

namespace lockstep::games::manic_miner {
namespace {

using In = std::span<const Value>;
using Out = std::span<Value>;

// Two bytes of the Spectrum's printer buffer, which the game never uses.
constexpr cpu::Address outcome_byte = 23296;
constexpr cpu::Address key_choice_byte = 23297;

constexpr std::size_t screen_slots = port::cell_count + pixel_words;

/// A key's half-row, which is a bit of the port's high byte, and its bit in what is read.
struct Key {
    u8 half_row;
    u8 bit;
};

struct Keys {
    Key left;
    Key right;
    Key jump;
};

constexpr std::array<Keys, 4> key_choices{{
    {{5, 1}, {5, 0}, {7, 0}},  // O, P, SPACE
    {{2, 0}, {2, 1}, {0, 1}},  // Q, W, Z
    {{3, 4}, {4, 2}, {4, 0}},  // 5, 8, 0
    {{5, 3}, {2, 3}, {4, 3}},  // U, R, 7
}};

/// The choice after the last of `key_choices` is a Kempston joystick.
u8 read_port(u16 port, port::Buttons held, u8 choice) {
    const bool joystick = choice == key_choices.size();
    if (bit_is_set(port, 0)) {
        return joystick ? wrap<u8>((held.right ? 1 : 0) | (held.left ? 2 : 0) | (held.jump ? 16 : 0)) : 0xFF;
    }
    if (joystick) {
        return 0xFF;
    }
    const auto down = [&](bool is_held, Key key) {
        return is_held && !bit_is_set(port, 8 + key.half_row) ? 1 << key.bit : 0;
    };
    const Keys& keys = key_choices[choice];
    return wrap<u8>(~(down(held.left, keys.left) | down(held.right, keys.right) | down(held.jump, keys.jump)));
}

/// The machine's noise picks the keys, since the result must not depend on them. Frames, which have none, get the
/// first.
void hold(Console& console, port::Buttons held) {
    const Ram ram = ram_of(console.machine);
    const auto choice = wrap<u8>(ram[key_choice_byte] % (key_choices.size() + 1));
    ram[at::has_joystick] = choice == key_choices.size() ? 1 : 0;
    console.machine.connect_ports([held, choice](u16 port) { return read_port(port, held, choice); });
}

void store_cell(Ram ram, cpu::Address address, In xy, i8 page_shift = 0) {
    // Willy is in row -1 once he has crossed the left side in row 0.
    const auto cell = wrap<u16>(attribute_address(wrap<u8>(xy[0]), page_shift) + 32 * wrap<i8>(xy[1]));
    ram[address] = wrap<u8>(cell);
    ram[address + 1] = wrap<u8>(cell >> 8U);
}

void load_cell(ConstRam ram, cpu::Address address, Out xy, i8 page_shift = 0) {
    const Value cell = Value{word_at(ram, address)} - attribute_address(0, page_shift);
    xy[0] = cell & 31;
    xy[1] = shift_right(cell, 5);
}

Placement willy_fields() {
    const Codec cell{{"cell_x", "cell_y"},
                     [](Console& console, In xy) { store_cell(ram_of(console.machine), at::willy_cell, xy); },
                     [](Console& console, Out xy) { load_cell(ram_of(console.machine), at::willy_cell, xy); }};
    const Codec y{{"y"},
                  [](Console& console, In line) { ram_of(console.machine)[at::doubled_y] = wrap<u8>(2 * line[0]); },
                  [](Console& console, Out line) { line[0] = ram_of(console.machine)[at::doubled_y] / 2; }};
    return {{{"anim", Location::memory(at::anim)},
             {"facing", Location::bit_of(at::motion, 0)},
             {"moving", Location::bit_of(at::motion, 1)},
             {"airborne", Location::memory(at::airborne)},
             {"jump_counter", Location::memory(at::jump_counter)}},
            {cell, y}};
}

/// Both take the values of `attributes` and `pixels` first.
void store_screen(Console& console, In values) {
    const Ram ram = ram_of(console.machine);
    write_lasting_screen(screen_of(values.first(port::cell_count), values.first(screen_slots).last(pixel_words)), ram);
    std::copy_n(&ram[at::lasting_attributes], port::cell_count, &ram[at::working_attributes]);
}

port::Screen load_screen(Console& console, Out values) {
    const port::Screen screen = read_lasting_screen(ram_of(console.machine));
    put_screen(screen, values.first(port::cell_count), values.first(screen_slots).last(pixel_words));
    return screen;
}

Codec screen_and_its_columns() {
    return {{"attributes", "pixels", "crumble_sum", "attr_sum", "switches"},
            store_screen,
            [](Console& console, Out values) {
                const auto& cavern = console.world.as<Cavern>();
                const port::State state{.lasting = load_screen(console, values)};
                values[screen_slots] = crumble_sum(state.lasting, cavern);
                values[screen_slots + 1] = attr_sum(state.lasting, cavern);
                values[screen_slots + 2] = port::switches(state, cavern);
            }};
}

Codec item_columns() {
    return {{"items_mask", "items_left"}, nullptr, [](Console& console, Out values) {
                unsigned mask = 0;
                for (std::uint32_t slot = 0; slot < port::item_slots; ++slot) {
                    mask |= ram_of(console.machine)[at::items + slot * item_size] != 0 ? 1U << slot : 0U;
                }
                values[0] = mask;
                values[1] = std::popcount(mask);
            }};
}

Codec score_digits() {
    const auto digits = [](Console& console) { return console.memory().bytes(at::score, 6); };
    return {{"score"},
            [=](Console& console, In score) {
                Value place = 100'000;
                for (u8& digit : digits(console)) {
                    digit = wrap<u8>('0' + score[0] / place % 10);
                    place /= 10;
                }
            },
            [=](Console& console, Out score) {
                score[0] = 0;
                for (const u8 digit : digits(console)) {
                    score[0] = 10 * score[0] + digit - '0';
                }
            }};
}

Codec horizontal_guardian(std::uint32_t slot) {
    const cpu::Address record = at::horizontal_guardians + slot * guardian_size;
    const auto shift_in = [slot](const Console& console) {
        return console.world.as<Cavern>().horizontal_guardians[slot].value_or(port::HorizontalGuardian{}).page_shift;
    };
    return {{guardian_field('h', slot, "x"), guardian_field('h', slot, "y"), guardian_field('h', slot, "frame")},
            [=](Console& console, In pose) {
                const Ram ram = ram_of(console.machine);
                store_cell(ram, record + 1, pose, shift_in(console).attribute);
                ram[record + 3] =
                    wrap<u8>(pixel_address(cell_at(0, wrap<u8>(pose[1])), shift_in(console).pixels) >> 8U);
                ram[record + 4] = wrap<u8>(pose[2]);
            },
            [=](Console& console, Out pose) {
                load_cell(ram_of(console.machine), record + 1, pose, shift_in(console).attribute);
                pose[2] = ram_of(console.machine)[record + 4];
            }};
}

/// An empty slot is left alone, for it may hold Eugene's sprite.
Codec vertical_guardian(std::uint32_t slot) {
    const auto pose_bytes = [slot](Console& console) {
        const bool present = console.world.as<Cavern>().vertical_guardians[slot].has_value();
        return console.memory().bytes(at::vertical_guardians + slot * guardian_size + 1, present ? 4 : 0);
    };
    return {{guardian_field('v', slot, "frame"), guardian_field('v', slot, "y"), guardian_field('v', slot, "x"),
             guardian_field('v', slot, "dy")},
            [=](Console& console, In pose) {
                const auto bytes = pose_bytes(console);
                std::ranges::transform(pose.first(bytes.size()), bytes.begin(),
                                       [](Value value) { return wrap<u8>(value); });
            },
            [=](Console& console, Out pose) {
                std::ranges::copy(pose_bytes(console), pose.begin());
                pose[3] = wrap_to(Type::i8, pose[3]);
            }};
}

Placement frame_fields() {
    Placement fields{{{"outcome", Location::memory(outcome_byte)},
                      {"air", Location::memory(at::air)},
                      {"clock", Location::memory(at::clock)},
                      {"special_state", Location::memory(at::special_state)},
                      {"special_y", Location::memory(at::special_y)},
                      {"h1_end", Location::memory(at::horizontal_guardians + 2 * guardian_size - 1)},
                      {"portal_open", Location::bit_of(at::portal_attribute, 7)},
                      {"item_attributes", {.kind = Location::Kind::memory, .at = at::items, .stride = item_size}}},
                     {screen_and_its_columns(), item_columns(), score_digits()}};
    for (std::uint32_t slot = 0; slot < port::guardian_slots; ++slot) {
        fields.codecs.push_back(horizontal_guardian(slot));
        fields.codecs.push_back(vertical_guardian(slot));
    }
    return fields;
}

}  // namespace

u8 port_reading(u16 port, port::Buttons held, bool on_joystick) {
    return read_port(port, held, on_joystick ? key_choices.size() : 0);
}

Binding bind_move_willy(cpu::Address entry, cpu::Address death) {
    const Codec screen{{"attributes", "pixels"}, store_screen, load_screen};
    const Codec buttons{{"left", "right", "jump"}, [](Console& console, In held) {
                            hold(console, {held[0] != 0, held[1] != 0, held[2] != 0});
                        }};
    const RoutineBinding move_willy{
        .entry = entry,
        .registers = {{"sp", at::stack_top}},
        .fields = {.codecs = {screen, buttons}},
        .clobbers = {"af", "bc", "de", "hl"},
        // Crumbling a cell below the screen writes to the first two lines of the working pixels' top half.
        .scratch = {{at::working_pixels, port::cell_count}},
        .exits = {{std::string(death_exit), death}},
    };
    // The Spectrum's own ROM is only read for its font, and the game's stray writes to it do no harm.
    return {.cpu = cpu::Kind::z80,
            .regions = {{0, address_space, true}},
            .fields = willy_fields(),
            .routines = {{"move_willy", move_willy}},
            .lay_world = [](Console& console) {
                write_variables(console.world.as<Cavern>(), ram_of(console.machine));
                ram_of(console.machine)[at::demo] = 0;
            }};
}

FrameBinding bind_main_loop(bool host_copies_buffers, cpu::Address end) {
    // In the order of port::Outcome.
    const std::array ends{end, at::lose_life, at::next_cavern};
    const auto play = [host_copies_buffers, ends](Console& console, const Input& input) {
        cpu::Machine& machine = console.machine;
        const Ram ram = ram_of(machine);
        if (ram[outcome_byte] == 0) {
            if (host_copies_buffers) {
                std::copy_n(&ram[at::lasting_attributes], port::cell_count, &ram[at::working_attributes]);
                std::copy_n(&ram[at::lasting_pixels], to_lasting_pixels, &ram[at::working_pixels]);
            }
            hold(console, buttons_of(input));
            machine.registers()[machine.architecture().stack_pointer] = at::stack_top;
            const cpu::Result result = machine.call({.entry = at::main_loop, .exits = ends, .budget = console.budget});
            // A light beam that nothing stops overwrites the program, which then runs wild.
            if (result.stop == cpu::Stop::returned || result.stop == cpu::Stop::refused) {
                return Outcome{exits::trap, "the program crashed: " +
                                                (result.cause.empty() ? "its main loop returned" : result.cause)};
            }
            if (result.stop != cpu::Stop::exit) {
                return outcome_of(result, machine.architecture());
            }
            ram[outcome_byte] = wrap<u8>(result.exit);
        }
        return Outcome{exit_for(static_cast<port::Outcome>(ram[outcome_byte]))};
    };
    return {.play = play, .fields = frame_fields(), .entries = {at::main_loop}, .left_out = {ends.begin(), ends.end()}};
}

std::shared_ptr<const Binding> stub_binding() {
    const stubs::Image& image = stubs::manic_miner();
    Binding binding = bind_move_willy(image.address_of("move_willy"), image.address_of("death"));
    add_stub(binding, image);
    return std::make_shared<const Binding>(std::move(binding));
}

}  // namespace lockstep::games::manic_miner
