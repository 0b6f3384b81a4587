#include "field_layout.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "bound_machine.hpp"
#include "model/error.hpp"

namespace lockstep {

FieldLayout::FieldLayout(Console& console, const Fields& fields, const Placement& own, const Placement& shared,
                         cpu::Address stack_pointer)
    : console_(console),
      memory_(console.memory()),
      registers_(console.machine.registers()),
      extends_registers_(console.machine.architecture().kind == cpu::Kind::vr4300) {
    // Results first: an argument that shares a result's register must be the one that is there at the call.
    for (const bool read : {false, true}) {
        for (const Field& field : fields) {
            if (field.read == read && !place(fields, field, own, stack_pointer) &&
                !place(fields, field, shared, stack_pointer)) {
                throw Error(fmt::format("the binding does not say where {} is", field.name));
            }
        }
    }
}

bool FieldLayout::place(const Fields& fields, const Field& field, const Placement& placement,
                        cpu::Address stack_pointer) {
    if (const auto located = placement.locations.find(field.name); located != placement.locations.end()) {
        add_cells(field, located->second, stack_pointer);
        return true;
    }
    const auto codec = std::ranges::find_if(
        placement.codecs, [&](const Codec& other) { return std::ranges::count(other.fields, field.name) != 0; });
    if (codec == placement.codecs.end()) {
        return false;
    }
    if (std::ranges::count(codecs_, &*codec, &BoundCodec::codec) == 0) {
        BoundCodec& bound = codecs_.emplace_back(BoundCodec{&*codec});
        for (const std::string& name : codec->fields) {
            bound.fields.push_back(&fields.at(name));
        }
    }
    return true;
}

void FieldLayout::add_cells(const Field& field, const Location& location, cpu::Address stack_pointer) {
    const cpu::Architecture& architecture = console_.machine.architecture();
    const Type stored = location.type.value_or(field.type);
    Cell cell{field.slot, stored, location.bit, field.written || location.kind == Location::Kind::memory};
    if (location.kind == Location::Kind::cpu_register || location.kind == Location::Kind::flag) {
        cell.part = location.kind == Location::Kind::flag ? named_flag(architecture, location.name)
                                                          : named_register(architecture, location.name);
        cells_.push_back(cell);
        return;
    }
    cpu::Address address = location.at + (location.kind == Location::Kind::stack ? stack_pointer : 0);
    for (std::size_t element = 0; element < field.count; ++element, ++cell.slot) {
        cell.address = address & architecture.address_mask;
        cell.bytes = memory_.bytes(address, size_of(stored));
        cells_.push_back(cell);
        address += location.stride != 0 ? location.stride : size_of(stored);
    }
}

std::uint32_t FieldLayout::contents(const Cell& cell) const {
    return cell.bytes.empty() ? cell.part.get(registers_) : memory_.decode(cell.bytes);
}

void FieldLayout::store(std::span<const Value> state) {
    for (const Cell& cell : cells_) {
        auto bits = static_cast<std::uint32_t>(state[cell.slot]);
        if (cell.bit) {
            bits = (contents(cell) & ~(1U << *cell.bit)) | (bits & 1U) << *cell.bit;
        } else if (cell.bytes.empty() && !extends_registers_) {
            const std::uint32_t used = ~0U >> (32 - 8 * size_of(cell.stored));
            bits = (contents(cell) & ~used) | (bits & used);
        }
        if (cell.bytes.empty()) {
            cell.part.set(registers_, bits);
        } else {
            memory_.encode(bits, cell.bytes);
        }
    }
    store_codecs(state);
}

void FieldLayout::BoundCodec::gather(std::span<const Value> state) {
    values.clear();
    for (const Field* field : fields) {
        values.insert(values.end(), field->in(state).begin(), field->in(state).end());
    }
}

void FieldLayout::store_codecs(std::span<const Value> state) {
    for (BoundCodec& bound : codecs_) {
        if (bound.codec->store) {
            bound.gather(state);
            bound.codec->store(console_, bound.values);
        }
    }
}

void FieldLayout::load(std::span<Value> state) {
    for (const Cell& cell : cells_) {
        if (cell.read_back) {
            // Not narrowed to the field's type: what a wider home holds beyond it must show.
            state[cell.slot] = cell.bit ? (contents(cell) >> *cell.bit) & 1U : wrap_to(cell.stored, contents(cell));
        }
    }
    for (BoundCodec& bound : codecs_) {
        if (bound.codec->load) {
            bound.gather(state);
            bound.codec->load(console_, bound.values);
            const Value* next = bound.values.data();
            for (const Field* field : bound.fields) {
                std::copy_n(next, field->count, field->in(state).begin());
                next += field->count;
            }
        }
    }
}

}  // namespace lockstep
