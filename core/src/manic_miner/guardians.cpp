// Horizontal and vertical guardians, and the Skylabs. Each kills Willy if it is drawn on any set pixel: his, a tile's,
// an item's or an earlier guardian's.
#include <bit>

#include "manic_miner/frame.hpp"

namespace lockstep::manic_miner {
namespace {

constexpr u8 first_frame_right = 0;
constexpr u8 last_frame_right = 3;
constexpr u8 first_frame_left = 7;
constexpr u8 last_frame_left = 4;
constexpr u8 frame_count = 8;

/// Steps into the next cell, or turns round at the end of the path. Only the low byte of the cell's address is compared
/// or changed, so a guardian that misses its end walks on through the rows of its half of the screen.
void step_or_turn(HorizontalPose& pose, int direction, u8 end) {
    const Cell cell = cell_at(pose.x, pose.y);
    if (wrap<u8>(cell) == end) {
        direction = -direction;
    } else {
        const Cell next = advance_in_half(cell, direction);
        pose.x = wrap<u8>(next % columns);
        pose.y = wrap<u8>(next / columns);
    }
    pose.frame = direction > 0 ? first_frame_right : first_frame_left;
}

/// Where the first four sprites belong to something else, the horizontal guardians look the same both ways.
constexpr bool shares_sprites(u8 cavern_number) {
    return cavern_number >= cavern::first_kong_beast && cavern_number != 9 && cavern_number != 15;
}

/// A frame's number is rotated into an offset in bytes. Those above 7 begin inside a sprite, and may run on into
/// Willy's, which come next in memory.
Sprite sprite_of(const World& world, u8 frame) {
    if (frame < frame_count) {
        return world.guardian_sprites[frame];
    }
    Sprite sprite{};
    std::size_t offset = std::rotr(frame, 3);
    const auto next_byte = [&] {
        const SpriteSet& set = offset < 256 ? world.guardian_sprites : world.willy_sprites;
        const u16 line = set[offset / 32 % frame_count][offset % 32 / 2];
        return wrap<u8>(offset++ % 2 == 0 ? line >> 8U : line);
    };
    for (u16& line : sprite) {
        const u8 left = next_byte();
        line = wrap<u16>(256 * left + next_byte());
    }
    return sprite;
}

Exit draw_vertical(Frame& frame, const VerticalPose& pose, Address top_left, u8 attribute) {
    if (frame.canvas.blend(sprite_of(frame.world, pose.frame), top_left)) {
        return kill(frame.state.willy);
    }
    colour_tall_sprite(frame, pose.x, pose.y, attribute);
    return Exit::returned;
}

/// One that would leave its range turns round instead, and stays where it is for that frame.
void move_vertical(VerticalPose& pose, const VerticalGuardian& guardian) {
    pose.frame = wrap<u8>((pose.frame + 1) & ~4);
    const u8 y = wrapping_add(pose.y, pose.dy);
    if (y >= guardian.min_y && y < guardian.max_y) {
        pose.y = y;
    } else {
        pose.dy = wrapping_neg(pose.dy);
    }
}

/// It falls, breaks up over its eight frames, and starts again eight cells to the right.
void move_skylab(VerticalPose& pose, const VerticalGuardian& skylab) {
    if (pose.y < skylab.max_y) {
        pose.y = wrapping_add(pose.y, pose.dy);
        return;
    }
    pose.frame = wrapping_add(pose.frame, 1);
    if (pose.frame == frame_count) {
        pose = {.x = wrap<u8>((pose.x + 8U) % columns), .y = skylab.min_y, .frame = 0, .dy = pose.dy};
    }
}

}  // namespace

void colour_tall_sprite(Frame& frame, std::size_t column, std::size_t top, u8 attribute) {
    const int paper = frame.world.tiles.background.attribute & ~white_ink;
    frame.canvas.colour(attribute_address(cell_at(0, top / cell_height) | column), 3, wrap<u8>(paper | attribute));
}

/// Follows 36111.
void move_horizontal_guardians(State& state, const World& world) {
    for (std::size_t slot = 0; slot < guardian_slots; ++slot) {
        const auto& guardian = world.horizontal_guardians[slot];
        if (!guardian || (guardian->slow && bit_is_set(state.clock, 2))) {
            continue;
        }
        HorizontalPose& pose = state.horizontal[slot];
        if (pose.frame == last_frame_right) {
            step_or_turn(pose, 1, slot == 1 ? state.second_guardian_end : right_end(*guardian));
        } else if (pose.frame == last_frame_left) {
            step_or_turn(pose, -1, left_end(*guardian));
        } else {
            pose.frame = wrapping_add(pose.frame, pose.frame < last_frame_right ? 1 : -1);
        }
    }
}

/// Follows 36266.
Exit draw_horizontal_guardians(Frame& frame) {
    for (std::size_t slot = 0; slot < guardian_slots; ++slot) {
        const auto& guardian = frame.world.horizontal_guardians[slot];
        if (!guardian) {
            continue;
        }
        const HorizontalPose& pose = frame.state.horizontal[slot];
        if (pose.x >= columns || pose.y >= rows) {
            return Exit::out_of_scope;
        }
        const Cell cell = cell_at(pose.x, pose.y);
        frame.canvas.colour(shifted(attribute_address(cell), guardian->page_shift.attribute), 2, guardian->attribute);
        const u8 shown = shares_sprites(frame.world.cavern_number) ? wrap<u8>(pose.frame | 4U) : pose.frame;
        if (frame.canvas.blend(sprite_of(frame.world, shown),
                               shifted(pixel_address(cell), guardian->page_shift.pixels))) {
            return kill(frame.state.willy);
        }
    }
    return Exit::returned;
}

/// Follows 36593.
Exit run_vertical_guardians(Frame& frame) {
    for (std::size_t slot = 0; slot < guardian_slots; ++slot) {
        if (const auto& guardian = frame.world.vertical_guardians[slot]) {
            VerticalPose& pose = frame.state.vertical[slot];
            move_vertical(pose, *guardian);
            const auto top_left = wrap<Address>(line_address(0, pose.y) | pose.x);  // A column past 31 spoils the row.
            if (const Exit exit = draw_vertical(frame, pose, top_left, guardian->attribute); exit != Exit::returned) {
                return exit;
            }
        }
    }
    return Exit::returned;
}

/// Follows 36469.
Exit run_skylabs(Frame& frame) {
    for (std::size_t slot = 0; slot < guardian_slots; ++slot) {
        if (const auto& skylab = frame.world.vertical_guardians[slot]) {
            VerticalPose& pose = frame.state.vertical[slot];
            move_skylab(pose, *skylab);
            if (pose.y >= lines) {
                return Exit::out_of_scope;  // Unlike a guardian's, its y is not masked, and gives a wild address.
            }
            const Address line = line_address(0, pose.y);
            const Address top_left = shifted(wrap<u8>(line + pose.x), page_of(line));
            if (const Exit exit = draw_vertical(frame, pose, top_left, skylab->attribute); exit != Exit::returned) {
                return exit;
            }
        }
    }
    return Exit::returned;
}

}  // namespace lockstep::manic_miner
