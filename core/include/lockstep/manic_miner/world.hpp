// One cavern of Manic Miner, with its graphics. None of the game's own caverns or graphics is in this library.
#pragma once

#include <array>
#include <optional>

#include "lockstep/manic_miner/state.hpp"

namespace lockstep::manic_miner {

using CellPixels = std::array<u8, cell_height>;  ///< Top line first; bit 7 is leftmost.
using Sprite = std::array<u16, 16>;              ///< Top line first; bit 15 is leftmost.
using SpriteSet = std::array<Sprite, 8>;
using Picture = std::array<std::array<u8, columns>, lines / 2>;

struct Tile {
    u8 attribute = 0;
    CellPixels pixels{};
};

/// A cell is of every kind whose tile has its attribute. One that matches no tile is floor.
struct Tiles {
    Tile background;
    Tile floor;
    Tile crumbling;
    Tile wall;
    Tile conveyor;
    Tile nasty1;
    Tile nasty2;
    Tile extra;  ///< Floor, and the picture of the Kong Beast's switches.
};

/// The game keeps a thing's cell as addresses in its copies of the screen, and mods aim them elsewhere. These are added
/// to their high bytes.
struct PageShift {
    i8 attribute = 0;
    i8 pixels = 0;
};

/// Any higher value acts as one of these.
enum class ConveyorDirection : u8 { left, right, neither, both };

struct Conveyor {
    ConveyorDirection direction = ConveyorDirection::left;  ///< For every conveyor cell in the cavern.
    u8 x = 0;                                               ///< x, y and length give the cells that are animated.
    u8 y = 0;
    u8 length = 1;  ///< 0 means 256.
    i8 pixel_page_shift = 0;
};

/// An item, or the top-left cell of the portal.
struct Placed {
    u8 x = 0;
    u8 y = 0;
    u8 attribute = 0;  ///< An item's is not 0. Bit 7 of the portal's opens it from the start.
    PageShift page_shift{};
};

struct HorizontalGuardian {
    HorizontalPose start;
    u8 min_x = 0;
    u8 max_x = 0;
    bool slow = false;
    u8 attribute = 0;
    std::optional<u8> min_y{};  ///< The row of each end, if it is not that of the start.
    std::optional<u8> max_y{};
    PageShift page_shift{};
};

struct VerticalGuardian {
    VerticalPose start;
    u8 min_y = 0;
    u8 max_y = 0;
    u8 attribute = 0;
};

struct WillyStart {
    u8 cell_x = 0;
    u8 y = 0;
    u8 anim = 0;
    Facing facing = Facing::right;
    std::optional<u8> cell_y{};  ///< If it is not y / 8.
    bool moving = false;
    u8 airborne = airborne::standing;
    u8 jump_counter = 0;
};

/// The game chooses a cavern's special logic by its number.
namespace cavern {
inline constexpr u8 count = 20;
inline constexpr u8 eugene = 4;
inline constexpr u8 first_kong_beast = 7;
inline constexpr u8 first_with_vertical_guardians = 8;
inline constexpr u8 second_kong_beast = 11;
inline constexpr u8 skylabs = 13;
inline constexpr u8 light_beam = 18;
inline constexpr u8 with_picture = 19;

constexpr bool has_kong_beast(u8 number) {
    return number == first_kong_beast || number == second_kong_beast;
}
}  // namespace cavern

/// Cell coordinates are taken modulo the screen's size.
struct World {
    u8 cavern_number = 0;
    std::array<u8, cell_count> attributes{};  ///< At 32 * row + column.
    Tiles tiles;
    Conveyor conveyor;
    std::array<std::optional<Placed>, item_slots> items;
    Placed portal;
    WillyStart willy;
    u8 air = 63;
    u8 clock = 252;

    std::array<std::optional<HorizontalGuardian>, guardian_slots> horizontal_guardians;
    std::array<std::optional<VerticalGuardian>, guardian_slots> vertical_guardians;  ///< Or Skylabs.

    // Graphics matter only to guardians, which kill when they touch any pixel.
    SpriteSet willy_sprites{};  ///< At 4 * facing + anim.
    SpriteSet guardian_sprites{};
    Sprite eugene_sprite{};
    CellPixels item_pixels{};
    Picture picture{};  ///< The top half of cavern::with_picture.

    Sprite portal_sprite{};                     ///< It matters only where it is drawn in the lasting copy.
    std::optional<u16> portal_pixel_address{};  ///< If it is not drawn at its cell.
    u8 special_state = 0;                       ///< On entering, like special_y.
    u8 special_y = 0;
};

}  // namespace lockstep::manic_miner
