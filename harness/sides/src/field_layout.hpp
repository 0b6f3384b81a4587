// A routine's fields, resolved to the bytes and registers of one machine.
#pragma once

#include <span>
#include <vector>

#include "model/binding.hpp"

namespace lockstep {

class FieldLayout {
public:
    /// One value's home.
    struct Cell {
        std::size_t slot;
        Type stored;  ///< What is in the home.
        std::optional<int> bit;
        bool read_back;                 ///< An argument's register or stack word is the routine's to reuse.
        cpu::Address address = 0;       ///< Under the CPU's address mask.
        std::span<std::uint8_t> bytes;  ///< Empty in a register.
        cpu::RegisterPart part{};
    };

    /// `own` comes before `shared`. Throws Error for a field that neither places.
    FieldLayout(Console& console, const Fields& fields, const Placement& own, const Placement& shared,
                cpu::Address stack_pointer);

    void store(std::span<const Value> state);
    void store_codecs(std::span<const Value> state);
    void load(std::span<Value> state);

    std::span<const Cell> cells() const { return cells_; }

private:
    struct BoundCodec {
        const Codec* codec;
        std::vector<const Field*> fields;
        Values values;

        void gather(std::span<const Value> state);
    };

    bool place(const Fields& fields, const Field& field, const Placement& placement, cpu::Address stack_pointer);
    void add_cells(const Field& field, const Location& location, cpu::Address stack_pointer);
    std::uint32_t contents(const Cell& cell) const;

    Console& console_;
    cpu::Memory& memory_;
    cpu::Registers& registers_;
    bool extends_registers_;  ///< MIPS code expects a narrow value to fill its register.
    std::vector<Cell> cells_;
    std::vector<BoundCodec> codecs_;
};

}  // namespace lockstep
