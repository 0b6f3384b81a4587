// Reads Mario and his level from the RAM of the whole game, running or in a savestate.
#pragma once

#include "console.hpp"
#include "sides/whole_game.hpp"

namespace lockstep::games::sm64 {

/// The level's own triangles in the order of the game's pool, its water and its terrain, but no object.
/// Nothing if no level is loaded. Throws Error if the RAM makes no sense.
std::optional<port::Mesh> level_in(const cpu::Memory& ram, const Build& build);

/// Any RAM gives some state. A surface is its place in the pool, or -1.
void read_mario(const cpu::Memory& ram, const Build& build, StateView state);

/// The game's variables and what they point to. It owns neither the RAM nor the build.
class GameRam {
public:
    /// Throws Error if the build lacks a variable that is needed.
    GameRam(const cpu::Memory& ram, const Build& build);

    /// The game leaves stale pointers about, so what is not in RAM reads as 0.
    template <std::integral T>
    T read(cpu::Address at) const {
        return holds(at, sizeof(T)) ? ram_.read<T>(at) : T{};
    }
    Value read(cpu::Address at, Type type) const;

    /// A member of MarioState.
    template <std::integral T>
    T of_mario(std::uint32_t offset) const {
        return read<T>(mario_ + offset);
    }

    /// Into a state of the game's fields.
    void read_mario(std::span<Value> values) const;
    /// The controller as the game has read it, which in a demo is not the player's.
    movies::Pad pad() const;
    i16 camera_yaw() const;

    i16 level_number() const { return read<i16>(level_number_); }
    i16 area_number() const { return read<i16>(area_number_); }
    bool has_level() const;

    // All from here on throw Error if the RAM makes no sense.

    port::Terrain terrain() const;
    /// These two are the parts of the pool.
    std::span<const std::uint8_t> level_surfaces() const;
    std::span<const std::uint8_t> object_surfaces() const;
    std::vector<port::WaterBox> water_boxes() const;

    port::Mesh level() const;
    /// Those whose surfaces are loaded now, already in place and solid from anywhere.
    std::vector<port::Object> loaded_objects() const;

private:
    bool holds(cpu::Address at, std::size_t size) const;
    std::span<const std::uint8_t> pool(i32 first, i32 end) const;
    Value surface_at(cpu::Address pointer) const;
    std::optional<Value> loaded_animation() const;

    const cpu::Memory& ram_;
    cpu::Address mario_;
    cpu::Address controller_;
    cpu::Address global_timer_;
    cpu::Address warp_;
    cpu::Address level_number_;
    cpu::Address area_number_;
    cpu::Address area_;
    cpu::Address pool_;
    cpu::Address level_surface_count_;
    cpu::Address surface_count_;
    cpu::Address water_;
    std::optional<Variable> objects_;
};

}  // namespace lockstep::games::sm64
