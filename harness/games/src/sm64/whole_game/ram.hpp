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

/// `slot_12`
std::string slot_name(port::ObjectId id);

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
    port::Float real(cpu::Address at) const { return std::bit_cast<float>(read<u32>(at)); }
    port::Vec3 vector(cpu::Address at) const { return {real(at), real(at + 4), real(at + 8)}; }
    port::Vertex vertex(cpu::Address at) const { return {read<i16>(at), read<i16>(at + 2), read<i16>(at + 4)}; }

    /// A member of MarioState.
    template <std::integral T>
    T of_mario(std::uint32_t offset) const {
        return read<T>(mario_ + offset);
    }

    /// Into a state of the game's fields.
    void read_mario(std::span<Value> values) const;
    port::Action action() const;
    /// The object that he stood on as the last frame ended, or 0.
    cpu::Address platform() const { return read<u32>(platform_); }
    /// An object's slot in the pool, or `no_object`.
    port::ObjectId object_id(cpu::Address object) const;
    cpu::Address object_at(port::ObjectId id) const;

    /// The controller as the game has read it, which in a demo is not the player's.
    movies::Pad pad() const;
    i16 camera_yaw() const;

    i16 level_number() const { return read<i16>(level_number_); }
    i16 area_number() const { return read<i16>(area_number_); }
    bool has_level() const;

    i16 stars() const;
    /// The saved game's keys, doors and switches.
    u32 saved_flags() const;
    /// What the area and the saved game decide: whirlpools, instant warps, paintings and progress.
    port::Environment environment() const;
    port::Bits<port::Signal> signals() const;
    port::Look look() const;

    // All from here on throw Error if the RAM makes no sense.

    port::Terrain terrain() const;
    /// These two are the parts of the pool.
    std::span<const std::uint8_t> level_surfaces() const;
    std::span<const std::uint8_t> object_surfaces() const;
    std::vector<port::WaterBox> water_boxes() const;

    /// With that environment, and the release.
    port::Mesh level() const;
    /// Those whose surfaces are loaded now, already in place and solid from anywhere.
    std::vector<port::Object> loaded_objects() const;
    std::vector<cpu::Address> owners_of_surfaces() const;

private:
    bool holds(cpu::Address at, std::size_t size) const;
    std::span<const std::uint8_t> pool(i32 first, i32 end) const;
    Value surface_at(cpu::Address pointer) const;
    std::optional<Value> loaded_animation() const;
    void read_ties_to_objects(StateView state) const;
    void read_shared_words(StateView state) const;

    const cpu::Memory& ram_;
    port::Release release_;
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
    cpu::Address objects_;
    // A build may lack the rest.
    cpu::Address platform_;
    cpu::Address camera_flags_;
    cpu::Address saved_games_;
    cpu::Address saved_game_number_;
    cpu::Address special_triple_jump_;
    std::vector<std::pair<cpu::Address, const Field*>> private_fields_;
};

}  // namespace lockstep::games::sm64
