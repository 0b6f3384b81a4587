// One binding for the stub and the cartridge. Only the addresses of code and of the shape tables differ.
#pragma once

#include <memory>
#include <string_view>

#include "sonic1/game.hpp"
#include "sonic1/machine/cartridge.hpp"
#include "sonic1/machine/revisions.hpp"

namespace lockstep::games::sonic1 {

inline constexpr std::uint32_t cartridge_size = 0x80000;

/// The cartridge's three tables, each for 256 shapes.
struct ShapeTables {
    cpu::Address angles = 0x62900;
    cpu::Address heights = 0x62A00;
    cpu::Address widths = 0x63A00;
};

enum Zone : u8 { green_hill, labyrinth, marble, star_light, spring_yard, scrap_brain };

struct Act {
    std::string_view name;
    Zone zone;
    u8 number;  ///< From 0.

    std::size_t slot() const { return 4U * zone + number; }
};

std::span<const Act> all_acts();

Placement player_fields();

/// Binds every routine but `frame`, in a cartridge of this size that has nothing in it yet.
Binding bind_routines(std::uint32_t size, const ShapeTables& tables,
                      const std::function<cpu::Address(std::string_view routine)>& address_of);

/// Runs the whole player object. `kill` is where the game goes when he falls out of the level.
FrameBinding bind_frame(cpu::Address player, cpu::Address kill);

/// Takes the chunks as they lie in RAM, and from the cartridge the shapes of the blocks that they name.
void read_chunks_and_shapes(std::span<const u8> chunks, const Cartridge& cartridge, cpu::Address block_shapes,
                            const ShapeTables& tables, Terrain& terrain);

/// The levels are `ghz1` to `sbz3`, and `fz`.
void offer_acts(Rom& rom, const std::shared_ptr<const Cartridge>& cartridge, const Revision& revision,
                const ShapeTables& tables);

}  // namespace lockstep::games::sonic1
