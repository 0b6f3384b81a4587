#include "manic_miner/whole_game/live_cavern.hpp"

#include "manic_miner/machine/binding.hpp"

namespace lockstep::games::manic_miner {
namespace {

/// All that import_cavern reads.
std::vector<u8> source_of_cavern(ConstRam ram, u8 number) {
    std::vector<u8> bytes{number};
    const auto add = [&](cpu::Address from, u32 size) { bytes.insert(bytes.end(), &ram[from], &ram[from] + size); };
    if (number < port::cavern::count) {
        add(cavern_address(number), cavern_size);
        add(at::willy_sprites, sizeof(port::SpriteSet));
    }
    if (number == port::cavern::with_picture) {
        add(at::picture, sizeof(port::Picture));
    }
    return bytes;
}

u16 cell_named_at(ConstRam ram, cpu::Address address, i8 page_shift = 0) {
    return wrap<u16>(word_at(ram, address) - attribute_address(0, page_shift));
}

port::Willy willy_in(ConstRam ram) {
    const u16 cell = cell_named_at(ram, at::willy_cell);
    return {.cell_x = wrap<u8>(cell % port::columns),
            .cell_y = wrap<u8>(cell / port::columns),
            .y = wrap<u8>(ram[at::doubled_y] / 2),
            .anim = ram[at::anim],
            .facing = static_cast<port::Facing>(ram[at::motion] % 2),
            .moving = bit_is_set(ram[at::motion], 1),
            .airborne = ram[at::airborne],
            .jump_counter = ram[at::jump_counter]};
}

}  // namespace

void LiveCavern::follow(ConstRam ram) {
    const u8 number = ram[at::cavern_number];
    std::vector<u8> source = source_of_cavern(ram, number);
    if (source == source_) {
        return;
    }
    source_ = std::move(source);
    world_ = World::of(Cavern{});
    world_.level = std::to_string(number);
    is_modelled_ = false;
    items_.clear();
    if (number >= port::cavern::count) {
        return;
    }
    try {
        world_ = import_cavern(ram, number);
    } catch (const Error&) {
        return;  // `import --level` says why.
    }
    is_modelled_ = true;
    const cpu::Address to_stored = cavern_address(number) + variables_size - at::variables;
    for (cpu::Address record = at::items; ram[record + to_stored] != end_of_list; record += item_size) {
        if (ram[record + to_stored] != 0) {
            items_.push_back(record);
        }
    }
}

port::State LiveCavern::state_in(ConstRam ram) const {
    const auto& cavern = world_.as<Cavern>();
    port::State state{.willy = willy_in(ram),
                      .air = ram[at::air],
                      .clock = ram[at::clock],
                      .portal_open = bit_is_set(ram[at::portal_attribute], 7),
                      .special_state = ram[at::special_state],
                      .special_y = ram[at::special_y],
                      .second_guardian_end = ram[at::horizontal_guardians + 2 * guardian_size - 1],
                      .lasting = read_lasting_screen(ram)};
    for (const u8 digit : ram.subspan(at::score, 6)) {
        state.score = 10 * state.score + digit % 16U;
    }
    for (std::size_t slot = 0; slot < items_.size(); ++slot) {
        state.item_attributes.at(slot) = ram[items_[slot]];
    }
    for (u32 slot = 0; slot < port::guardian_slots; ++slot) {
        if (const auto& guardian = cavern.horizontal_guardians[slot]) {
            const cpu::Address record = at::horizontal_guardians + slot * guardian_size;
            const u16 cell = cell_named_at(ram, record + 1, guardian->page_shift.attribute);
            state.horizontal[slot] = {wrap<u8>(cell % port::columns), wrap<u8>(cell / port::columns), ram[record + 4]};
        }
        if (cavern.vertical_guardians[slot]) {
            const cpu::Address record = at::vertical_guardians + slot * guardian_size;
            state.vertical[slot] = {ram[record + 3], ram[record + 2], ram[record + 1], as_signed(ram[record + 4])};
        }
    }
    return state;
}

bool willy_is_in_scope(ConstRam ram) {
    return cell_named_at(ram, at::willy_cell) / port::columns <= port::last_row_in_scope &&
           ram[at::doubled_y] % 2 == 0 && ram[at::motion] <= 3;
}

}  // namespace lockstep::games::manic_miner
