// Where a game's fields live on a machine, and how each routine is called.
#pragma once

#include <any>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cpu/machine.hpp"
#include "model/field.hpp"
#include "model/outcome.hpp"
#include "model/world.hpp"

namespace lockstep {

struct Location {
    enum class Kind { memory, stack, cpu_register, flag };

    Kind kind;
    cpu::Address at = 0;       ///< On the stack: the offset from the stack pointer before the call.
    std::string name;          ///< Of the register or flag.
    std::optional<int> bit;    ///< The field is this one bit of what is there.
    std::optional<Type> type;  ///< Of what is there, if it is not the field's own.
    std::uint32_t stride = 0;  ///< Between an array's elements; 0 if they touch.

    static Location memory(cpu::Address at) { return {.kind = Kind::memory, .at = at}; }
    static Location memory(cpu::Address at, Type type) { return {.kind = Kind::memory, .at = at, .type = type}; }
    static Location bit_of(cpu::Address at, int bit) { return {.kind = Kind::memory, .at = at, .bit = bit}; }
    static Location stack(std::uint32_t offset) { return {.kind = Kind::stack, .at = offset}; }
    static Location in_register(std::string name) { return {.kind = Kind::cpu_register, .name = std::move(name)}; }
    static Location flag(std::string name) { return {.kind = Kind::flag, .name = std::move(name)}; }
};

/// What the code in a binding works on.
struct Console {
    cpu::Machine& machine;
    World world;
    std::uint64_t budget;  ///< For each call.
    std::any kept;         ///< The binding's own: lay_world may leave here what its codecs need.

    cpu::Memory& memory() const { return machine.memory(); }
};

/// Fields kept in an odd form. The values are those of `fields` in turn, and a routine has all of them or none.
///
/// `store` sets the same bytes whatever the values, and may set registers, which the routine then lists as clobbered
/// if it changes them. After a call, a changed byte is a stray unless storing what `load` gave reproduces it.
struct Codec {
    std::vector<std::string> fields;
    std::function<void(Console&, std::span<const Value>)> store;  ///< Empty for derived fields.
    std::function<void(Console&, std::span<Value>)> load;         ///< Empty to leave the values as they were.
};

struct Placement {
    std::map<std::string, Location, std::less<>> locations;
    std::vector<Codec> codecs;
};

struct Constant {
    cpu::Address at;
    Type type;
    Value value;
};

struct Extent {
    cpu::Address at;  ///< In the form in which its region is given.
    std::uint32_t size;

    constexpr bool contains(cpu::Address address) const { return address - at < size; }
};

struct NamedAddress {
    std::string name;
    cpu::Address address;
};

struct RoutineBinding {
    cpu::Address entry = 0;
    std::map<std::string, std::uint32_t> registers;  ///< Fixed values; the stack pointer must be among them.
    Placement fields;                                ///< Its arguments and results. These come before Binding::fields.
    std::vector<std::string> clobbers;
    std::vector<Constant> set;
    std::vector<Extent> scratch;
    std::uint32_t stack = 256;  ///< Bytes below the stack pointer that it may use. MIPS also gets the 16 above.
    std::vector<NamedAddress> exits;
    std::string skipped_return;  ///< The exit's name, if it may return to its caller's caller.
};

/// Whole frames run in zeroed memory rather than noise, and only fields are compared.
struct FrameBinding {
    /// Hands over the input and makes the frame's calls. Each field is stored before the first frame.
    std::function<Outcome(Console&, const Input&)> play;
    std::function<void(Console&)> begin;  ///< Optional: runs after a start has been stored.
    Placement fields;                     ///< These come before Binding::fields.
    std::vector<cpu::Address> entries;    ///< Where the code whose branches count begins,
    std::vector<cpu::Address> left_out;   ///< and where it ends.
    /// For a game that has scenes: puts one in place of the last, between frames. Throws as Binding::lay_world does.
    std::function<void(Console&, const Scene&)> set_scene;
};

struct Contents {
    cpu::Address at;
    std::vector<std::uint8_t> bytes;
};

struct Binding {
    cpu::Kind cpu;
    std::vector<cpu::Region> regions;
    std::vector<Contents> contents;          ///< Loaded in order, so a later one may patch an earlier.
    std::vector<Extent> zeroed;              ///< Writable memory that is neither here nor in `contents` holds noise.
    std::vector<Extent> constant;            ///< Writable memory that a binding file declares to be no input.
    std::optional<std::uint8_t> port_input;  ///< What a binding file declares that the Z80's `in` reads.
    Placement fields;
    std::map<std::string, RoutineBinding, std::less<>> routines;
    std::optional<FrameBinding> frame;

    /// Runs on fresh writable memory, before `set` and the fields; the world is empty if the routine needs none.
    /// It may make calls. Throws Error for a world that the machine cannot hold.
    std::function<void(Console&)> lay_world;
    /// Optional: makes a generated world one of this program's release.
    std::function<World(const World&)> playable;

    std::map<cpu::Address, std::string> labels;  ///< For listings.
    std::vector<std::string> stubbed_out;        ///< What does not run as it does in the game; reports list it.

    /// Not the released machine code. Compilers leave out different unused operations, and with them their traps.
    bool recompiled = false;
};

/// For a call that trapped or used up its budget; any other gives `return`. Throws Error if the CPU refused it.
Outcome outcome_of(const cpu::Result& result, const cpu::Architecture& architecture);

std::string address_text(cpu::Address address, const cpu::Architecture& architecture);

}  // namespace lockstep
