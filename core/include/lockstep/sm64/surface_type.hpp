#pragma once

#include "lockstep/guest/integers.hpp"

namespace lockstep::sm64 {

/// The types that affect Mario's movement. Any other number behaves as `plain`.
enum class SurfaceType : i16 {
    plain = 0x00,
    lava = 0x01,
    hangable = 0x05,
    slow = 0x09,
    death_plane = 0x0A,
    flowing_water = 0x0E,
    intangible = 0x12,
    very_slippery = 0x13,
    slippery = 0x14,
    not_slippery = 0x15,
    instant_warp_1 = 0x1B,
    instant_warp_2 = 0x1C,
    instant_warp_3 = 0x1D,
    instant_warp_4 = 0x1E,
    shallow_quicksand = 0x21,
    deep_quicksand = 0x22,
    instant_quicksand = 0x23,
    deep_moving_quicksand = 0x24,
    shallow_moving_quicksand = 0x25,
    quicksand = 0x26,
    moving_quicksand = 0x27,
    noisy_slippery = 0x2A,
    horizontal_wind = 0x2C,
    instant_moving_quicksand = 0x2D,
    ice = 0x2E,
    look_up_warp = 0x2F,
    hard = 0x30,
    warp = 0x32,
    hard_slippery = 0x35,
    hard_very_slippery = 0x36,
    hard_not_slippery = 0x37,
    vertical_wind = 0x38,
    camera_only = 0x72,
    noisy_very_slippery_1 = 0x73,
    noisy_very_slippery_2 = 0x74,
    noisy_very_slippery_3 = 0x75,
    no_camera_very_slippery = 0x78,
    no_camera_slippery = 0x79,
    floor_switch = 0x7A,
    vanish_cap_wall = 0x7B,
    first_painting = 0xD3,
    first_pool = 0xFD,  ///< From here on, a painting lies on the floor.
    last_painting = 0xFF,
};

}  // namespace lockstep::sm64
