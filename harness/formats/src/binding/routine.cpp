// One [routines.NAME] table of a binding file.
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "binding/tables.hpp"

namespace lockstep::binding_file {
namespace {

constexpr std::int64_t largest_stack = 1 << 24;

/// Enough for every other case to walk through all the values of a 16-bit field.
constexpr std::uint64_t cases_with_words = 1U << 17U;

bool overlap(const cpu::RegisterPart& a, const cpu::RegisterPart& b) {
    return a.index == b.index && (a.mask() & b.mask()) != 0;
}

class RoutineReader {
public:
    RoutineReader(const TomlNode& table, const Program& program)
        : table_(table), program_(program), architecture_(program.architecture()) {}

    Routine read(std::span<const DeclaredField> fields, BindingUse use, Binding& binding) {
        require_no_constant(table_);
        table_.allow_only({"entry", "registers", "reads", "writes", "clobbers", "set", "scratch", "stack", "exits",
                           "skipped_return"});
        routine_.name = checked_name(table_, table_.key());
        if (routine_.is_frame()) {
            table_.fail("the name \"frame\" is kept for the built-in games' whole frames: choose another");
        }
        read_entry();
        read_exits();
        read_registers();
        read_stack();
        read_uses(fields);
        for (const TomlNode& name : table_.items_of("clobbers")) {
            bound_.clobbers.emplace_back(find_part(name, name.text(), "register", architecture_.parts).name);
        }
        for (const TomlNode& constant : limited(table_.items_of("set"))) {
            read_constant(constant);
        }
        for (const TomlNode& extent : limited(table_.items_of("scratch"))) {
            read_scratch(extent);
        }
        if (use == BindingUse::check && table_.items_of("writes").empty()) {
            (table_.find("writes") != nullptr ? table_["writes"] : table_)
                .fail(
                    "the routine writes no field, so nothing would be compared; `lockstep disasm` shows what it "
                    "writes");
        }
        binding.labels.emplace(bound_.entry, routine_.name);
        binding.routines.emplace(routine_.name, std::move(bound_));
        return std::move(routine_);
    }

private:
    struct FixedRegister {
        cpu::RegisterPart part;
        std::uint32_t value;
    };

    cpu::Address masked(cpu::Address address) const { return address & architecture_.address_mask; }

    void require_alignment(const TomlNode& blamed, cpu::Address address) const {
        constexpr std::array<cpu::Address, 3> by_cpu{2, 4, 1};
        if (const cpu::Address unit = by_cpu.at(static_cast<std::size_t>(architecture_.kind)); address % unit != 0) {
            blamed.fail(fmt::format("{} is not a multiple of {}, as the {} needs", program_.text(address), unit,
                                    architecture_.name));
        }
    }

    void read_entry() {
        const TomlNode& entry = table_["entry"];
        bound_.entry = program_.place(entry);
        program_.region_of(entry, bound_.entry, 1);
        require_alignment(entry, bound_.entry);
        if (!program_.is_loaded(bound_.entry)) {
            entry.fail(fmt::format("no file puts code at {}", program_.text(bound_.entry)));
        }
        routine_.original = entry.is_text() ? entry.text() : program_.text(bound_.entry);
        routine_.about = fmt::format("{} code at {}", architecture_.name, program_.text(bound_.entry));
    }

    void add_exit(const TomlNode& blamed, const std::string& name) {
        if (std::ranges::count(routine_.all_exits(), name) != 0 || name == exits::unstated) {
            blamed.fail(fmt::format("the routine already has an exit named {}", in_quotes(name)));
        }
        routine_.exits.push_back(checked_name(blamed, name));
    }

    void read_exits() {
        for (const TomlNode& exit : limited(table_.members_of("exits"))) {
            add_exit(exit, exit.key());
            const cpu::Address address = program_.address(exit);
            require_alignment(exit, address);
            const auto is_there = [&](const NamedAddress& other) { return masked(other.address) == masked(address); };
            if (masked(address) == masked(bound_.entry) || std::ranges::any_of(bound_.exits, is_there)) {
                exit.fail(fmt::format("{} is already the entry or another exit", program_.text(address)));
            }
            bound_.exits.push_back({exit.key(), address});
        }
        if (const TomlNode* name = table_.find("skipped_return")) {
            if (architecture_.kind == cpu::Kind::vr4300) {
                name->fail("the vr4300 keeps no return addresses on the stack");
            }
            add_exit(*name, name->text());
            bound_.skipped_return = name->text();
        }
    }

    void read_registers() {
        for (const TomlNode& given : table_.members_of("registers")) {
            const cpu::RegisterPart part = find_part(given, given.key(), "register", architecture_.parts);
            if (part.name == "zero" || part.name == "ra") {
                given.fail(fmt::format("{} cannot be set", part.name));
            }
            for (const FixedRegister& other : fixed_) {
                if (overlap(part, other.part)) {
                    given.fail(fmt::format("{} overlaps {}, which is set too", part.name, other.part.name));
                }
            }
            const Value count = Value{1} << part.bits;
            const Value value = given.is_text() ? program_.symbol(given) : given.integer(-count / 2, count - 1);
            fixed_.push_back({part, static_cast<std::uint32_t>(value & (count - 1))});
            bound_.registers[std::string(part.name)] = fixed_.back().value;
            if (part.index == architecture_.stack_pointer) {
                stack_node_ = &given;
                stack_pointer_ = fixed_.back().value;
            }
        }
        if (stack_node_ == nullptr) {
            (table_.find("registers") != nullptr ? table_["registers"] : table_)
                .fail("no stack pointer: give registers = { sp = ADDRESS }, with RAM below that address");
        }
    }

    void read_stack() {
        constexpr std::array<std::uint32_t, 3> by_cpu{4, 0, 2};
        return_bytes_ =
            by_cpu.at(static_cast<std::size_t>(architecture_.kind)) * (bound_.skipped_return.empty() ? 1 : 2);
        require_alignment(*stack_node_, stack_pointer_);
        const std::uint32_t needed = std::max(return_bytes_, 1U);
        if (const cpu::Region* region = program_.find_region(stack_pointer_ - needed, needed);
            region == nullptr || !region->writable) {
            stack_node_->fail(fmt::format("the stack grows down from {}, and no writable memory is there",
                                          program_.text(stack_pointer_)));
        }
        if (const TomlNode* stack = table_.find("stack")) {
            bound_.stack = static_cast<std::uint32_t>(stack->integer(0, largest_stack));
        }
        const std::uint32_t room = (masked(stack_pointer_ - 1) & 0x7FFFFFFFU) + 1;
        bound_.stack = std::clamp(bound_.stack, return_bytes_, room);
    }

    void read_uses(std::span<const DeclaredField> fields) {
        std::map<const DeclaredField*, std::pair<const TomlNode*, const TomlNode*>> named;
        for (const bool writes : {false, true}) {
            for (const TomlNode& name : limited(table_.items_of(writes ? "writes" : "reads"))) {
                const auto found = std::ranges::find_if(
                    fields, [&](const DeclaredField& declared) { return declared.field.name == name.text(); });
                if (found == fields.end()) {
                    std::vector<std::string_view> names;
                    for (const DeclaredField& declared : fields) {
                        names.emplace_back(declared.field.name);
                    }
                    name.fail(unknown_name("field", name.text(), names));
                }
                (writes ? named[&*found].second : named[&*found].first) = &name;
            }
        }
        for (const auto& [declared, names] : named) {
            DeclaredField used = *declared;
            used.field.read = names.first != nullptr;
            used.field.written = names.second != nullptr;
            add_field(std::move(used), *(names.second != nullptr ? names.second : names.first));
        }
        keep_floats_in_range();
    }

    void add_field(DeclaredField used, const TomlNode& blamed) {
        const Field& field = used.field;
        if (used.in_register()) {
            meet_fixed_registers(used, blamed);
        } else {
            check_home(used, blamed);
        }
        for (const DeclaredField& other : used_) {
            if (share_bits(used, other) && !take_turns(used, other)) {
                used.node->fail(fmt::format("it overlaps {} (line {}), and the routine {} uses both", other.field.name,
                                            other.node->line(), routine_.name));
            }
        }
        routine_.fields.add(field);
        if (routine_.fields.slots() > static_cast<std::size_t>(most_values)) {
            blamed.fail(fmt::format("{} goes past the limit of {} values a routine", field.name, most_values));
        }
        if (const Value span = field.limits().high - field.limits().low; field.read && span > 0xFF && span <= 0xFFFF) {
            routine_.cases = cases_with_words;
        }
        bound_.fields.locations[field.name] = used.location;
        used_.push_back(std::move(used));
    }

    /// A result may come back in a register that starts with a fixed value, such as a pointer that moves on.
    void meet_fixed_registers(DeclaredField& used, const TomlNode& blamed) const {
        Field& field = used.field;
        for (const auto& [part, value] : fixed_) {
            if (!overlap(part, used.part)) {
                continue;
            }
            if (field.read || field.type == Type::f32 || part.mask() != used.part.mask() ||
                part.bits != 8 * size_of(field.type)) {
                blamed.fail(fmt::format("{} overlaps the register {}, to which the routine gives a fixed value",
                                        field.name, part.name));
            }
            field.initial = wrap_to(field.type, value);
            field.range = {field.initial, field.initial};
        }
    }

    cpu::Address address_of(const DeclaredField& used) const {
        return masked(used.location.at + (used.location.kind == Location::Kind::stack ? stack_pointer_ : 0));
    }

    void check_home(const DeclaredField& used, const TomlNode& blamed) const {
        const cpu::Address at = address_of(used);
        if (!program_.region_of(*used.node, at, used.size()).writable && used.field.written) {
            blamed.fail(fmt::format("{} is at {}, which is read-only; its [[memory]] needs writable = true",
                                    used.field.name, program_.text(at)));
        }
        require_clear_of_return_address(*used.node, at, used.size());
    }

    void require_clear_of_return_address(const TomlNode& blamed, cpu::Address at, std::uint32_t size) const {
        const cpu::Address gap = masked(at) - masked(stack_pointer_ - return_bytes_);
        if (return_bytes_ != 0 && (gap < return_bytes_ || 0 - gap < size)) {
            blamed.fail(fmt::format("it overlaps the return address of {}, just below sp", routine_.name));
        }
    }

    /// Which bits of the byte at `address` are the field's.
    unsigned bits_at(const DeclaredField& used, cpu::Address address) const {
        const std::uint32_t offset = address - address_of(used);
        if (used.in_register() || offset >= used.size()) {
            return 0;
        }
        const std::uint32_t size = size_of(used.field.type);
        const std::uint32_t byte =
            architecture_.byte_order == std::endian::big ? size - 1 - offset % size : offset % size;
        return (used.location.bit ? 1U << *used.location.bit : ~0U) >> (8 * byte) & 0xFFU;
    }

    bool share_bits(const DeclaredField& a, const DeclaredField& b) const {
        if (a.in_register() || b.in_register()) {
            return a.in_register() && b.in_register() && overlap(a.part, b.part);
        }
        // Both patterns repeat within four bytes.
        const cpu::Address first = std::max(address_of(a), address_of(b));
        return std::ranges::any_of(std::array{first, first + 1, first + 2, first + 3},
                                   [&](cpu::Address at) { return (bits_at(a, at) & bits_at(b, at)) != 0; });
    }

    /// An argument's register or stack word may hold a result afterwards.
    static bool take_turns(const DeclaredField& a, const DeclaredField& b) {
        const auto precedes = [](const DeclaredField& argument, const DeclaredField& result) {
            return !argument.field.written && !result.field.read && argument.location.kind != Location::Kind::memory;
        };
        return precedes(a, b) || precedes(b, a);
    }

    void keep_floats_in_range() {
        std::vector<std::pair<std::string, RealRange>> ranges;
        for (const DeclaredField& used : used_) {
            if (used.real_range) {
                ranges.emplace_back(used.field.name, *used.real_range);
            }
        }
        if (ranges.empty()) {
            return;
        }
        routine_.constrain = [ranges](const World& /*world*/, StateView state) {
            for (const auto& [name, range] : ranges) {
                for (Value& value : state.array(name)) {
                    value = from_float(range.fold(to_float(value)));
                }
            }
        };
    }

    void read_constant(const TomlNode& table) {
        table.allow_only({"at", "type", "value"});
        const cpu::Address at = program_.place(table["at"]);
        const Type type = read_type(table["type"]);
        program_.region_of(table["at"], at, size_of(type));
        require_clear_of_return_address(table, at, size_of(type));
        for (const DeclaredField& used : used_) {
            if (bits_at(used, masked(at)) == 0xFF && bits_at(used, masked(at) + size_of(type) - 1) == 0xFF) {
                table.fail(fmt::format("it overlaps the field {}, whose value would replace it", used.field.name));
            }
        }
        bound_.set.push_back({at, type, read_value(table["value"], type)});
    }

    Value read_value(const TomlNode& value, Type type) const {
        if (type == Type::f32) {
            return from_float(value.real());
        }
        const bool holds_addresses = size_of(type) == (architecture_.kind == cpu::Kind::z80 ? 2 : 4);
        return value.is_text() && holds_addresses ? wrap_to(type, program_.symbol(value))
                                                  : value.integer(range_of(type).low, range_of(type).high);
    }

    void read_scratch(const TomlNode& extent) {
        const auto given = extent.pair("[address, bytes], as in scratch = [[0xF000, 256]]");
        const Extent scratch{program_.place(given[0]), static_cast<std::uint32_t>(given[1].integer(1, 0xFFFFFFFF))};
        program_.region_of(extent, scratch.at, scratch.size);
        bound_.scratch.push_back(scratch);
    }

    const TomlNode& table_;
    const Program& program_;
    const cpu::Architecture& architecture_;
    Routine routine_;
    RoutineBinding bound_;
    std::vector<FixedRegister> fixed_;
    const TomlNode* stack_node_ = nullptr;
    cpu::Address stack_pointer_ = 0;
    std::uint32_t return_bytes_ = 0;  ///< What a call pushes.
    std::vector<DeclaredField> used_;
};

}  // namespace

Routine read_routine(const TomlNode& table, const Program& program, std::span<const DeclaredField> fields,
                     BindingUse use, Binding& binding) {
    return RoutineReader(table, program).read(fields, use, binding);
}

}  // namespace lockstep::binding_file
