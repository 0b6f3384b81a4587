#include "vr4300/interpreter/blocks.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "vr4300/interpreter/branches.hpp"

namespace lockstep::cpu::vr4300::threaded {
namespace {

constexpr std::size_t most_ops = 1U << 20U;
constexpr std::uint8_t longest_block = 200;  // Instructions.
constexpr std::size_t most_ops_in_block = std::size_t{8} * longest_block;
constexpr auto op_size = static_cast<std::int32_t>(sizeof(Op));

template <auto Taken>
constexpr Handler branch_if = run_steps<BranchIf<Taken>>;

/// Each is beside its opposite.
enum Test : std::uint8_t { equal, unequal, at_most, above, below, at_least, always, computed };

constexpr std::array<Handler, 8> branch_handlers{branch_if<std::equal_to<>{}>,
                                                 branch_if<std::not_equal_to<>{}>,
                                                 branch_if<std::less_equal<>{}>,
                                                 branch_if<std::greater<>{}>,
                                                 branch_if<std::less<>{}>,
                                                 branch_if<std::greater_equal<>{}>,
                                                 take_branch,
                                                 run_steps<JumpToRegister>};

struct Branch {
    Test test;
    std::uint32_t s = 0;
    std::uint32_t t = 0;
    Address target = 0;
    std::uint32_t link = 0;  ///< The register that gets the return address.
    bool likely = false;
};

std::optional<Branch> branch_in(Word word, Address address) {
    const Address near = address + 4 + (word.immediate() << 2U);
    const std::uint32_t opcode = word.opcode();
    const bool odd = word.rt() % 2 == 1;
    if (opcode == special && word.function() / 2 == 4) {
        return Branch{.test = computed, .s = word.rs(), .link = word.function() == 9 ? word.rd() : 0};
    }
    if (opcode == j || opcode == jal) {
        const Address far = ((address + 4) & 0xF0000000) | (word.bits & 0x03FFFFFFU) << 2U;
        return Branch{.test = always, .target = far, .link = opcode == jal ? std::uint32_t{ra} : 0};
    }
    if (opcode == regimm && (word.rt() & 12U) == 0) {
        return Branch{odd ? at_least : below, word.rs(), 0, near, word.rt() >= 16 ? std::uint32_t{ra} : 0,
                      is_likely(word)};
    }
    if (opcode == cop1 && word.format() == bc1 && word.rt() < 4) {
        return Branch{odd ? unequal : equal, fpu_condition, 0, near, 0, is_likely(word)};
    }
    if (opcode / 4 != beq / 4 && opcode / 4 != beql / 4) {
        return std::nullopt;
    }
    const auto test = static_cast<Test>(opcode % 4);
    if (test == equal && word.rs() == word.rt()) {
        return Branch{.test = always, .target = near};
    }
    return Branch{test, word.rs(), test <= unequal ? word.rt() : 0, near, 0, is_likely(word)};
}

Op plain_op(Word instruction) {
    for (const auto kind : {transfer_op, integer_op, fpu_op}) {
        if (const std::optional<Op> op = kind(instruction)) {
            return *op;
        }
    }
    return make_op(halt<Event::refusal>, discarded, 0, 0, instruction.bits);
}

}  // namespace

/// Makes one block. A delay slot comes before its branch, so that no branch is ever pending.
class Blocks::Translator {
public:
    Translator(Blocks& blocks, Address start, bool isolated) : blocks_(blocks), pc_(start), isolated_(isolated) {}

    void translate() {
        const std::size_t first = blocks_.ops_.size();
        if (!isolated_ && blocks_.stops_at(pc_)) {
            emit(make_op(halt<Event::breakpoint>, discarded, 0, 0, pc_), pc_);
        }
        while (add_instruction()) {
            if (isolated_ || cost_ >= longest_block || blocks_.stops_at(pc_) ||
                !is_in_ram(pc_ - Interpreter::ram.at, 4)) {
                leave_by(always, 0, 0, pc_, last_);
                break;
            }
        }
        fuse(std::span(blocks_.ops_).subspan(first));
        for (const auto& [branch, target] : exits_) {
            const auto distance = static_cast<std::int32_t>(blocks_.ops_.size() - branch);
            blocks_.ops_[branch].value = distance * op_size;
            // The stub keeps the distance back to its branch where others keep their registers.
            const auto back = static_cast<std::uint32_t>(distance);
            blocks_.ops_.push_back(make_op(halt<Event::link>, 0, back >> 8U, back & 0xFFU, target));
            blocks_.origins_.push_back(blocks_.origins_[branch]);
        }
    }

private:
    void mark(Address address) {
        if (!isolated_ && !std::exchange(blocks_.is_code_[address], true)) {
            blocks_.code_.push_back(address);
        }
    }

    Word fetch() {
        mark(pc_);
        ++cost_;
        last_ = std::exchange(pc_, pc_ + 4);
        return {blocks_.memory_.read<std::uint32_t>(last_)};
    }

    void emit(Op op, Address origin) {
        op.cost = cost_;
        blocks_.ops_.push_back(op);
        blocks_.origins_.push_back(origin);
    }

    void leave_by(Test test, std::uint32_t s, std::uint32_t t, Address target, Address origin) {
        if (test != computed) {
            exits_.emplace_back(blocks_.ops_.size(), target);
        }
        emit(make_op(branch_handlers.at(test), discarded, s, t), origin);
    }

    /// Whether the block goes on.
    bool add_instruction() {
        const Word instruction = fetch();
        if (const std::optional<Branch> branch = branch_in(instruction, last_)) {
            return add_branch(*branch);
        }
        if (instruction.bits != 0) {
            emit(plain_op(instruction), last_);
        }
        return true;
    }

    bool add_branch(Branch branch) {
        const Address origin = last_;
        if (!is_in_ram(pc_ - Interpreter::ram.at, 4)) {
            leave_by(always, 0, 0, pc_, origin);
            return false;
        }
        const Word slot_word = fetch();
        const Op slot = plain_op(slot_word);
        for (const auto& [operand, held] : {std::pair(&branch.s, held_s), std::pair(&branch.t, held_t)}) {
            if (*operand != 0 && (*operand == branch.link || (*operand == slot.d && !branch.likely))) {
                emit(copy_op(held, std::exchange(*operand, held)), origin);
            }
        }
        if (branch.link != 0) {
            emit(constant_op(branch.link, pc_), origin);
        }
        if (branch.likely && slot_word.bits != 0) {
            // It steps over the slot and the way out, and costs nothing since it stays in the block.
            emit(make_op(branch_handlers.at(branch.test ^ 1U), discarded, branch.s, branch.t, 3 * op_size), origin);
            blocks_.ops_.back().cost = 0;
            emit(slot, last_ | in_slot);
            leave_by(always, 0, 0, branch.target, origin);
            return true;
        }
        if (slot_word.bits != 0) {
            emit(slot, last_ | in_slot);
        }
        // To follow calls and loops too would make many copies of the same code, which is slower.
        if (branch.test == always && branch.link == 0 && branch.target > origin) {
            pc_ = branch.target;
            last_ = origin;
            return true;
        }
        leave_by(branch.test, branch.s, branch.t, branch.target, origin);
        return branch.test < always;
    }

    Blocks& blocks_;
    Address pc_;
    bool isolated_;
    Address last_ = 0;
    std::uint8_t cost_ = 0;
    std::vector<std::pair<std::size_t, Address>> exits_;  ///< Each branch, and its target.
};

Blocks::Blocks(const Memory& memory, Core& core)
    : memory_(memory), entries_(Interpreter::ram.size - 1, 2), is_code_(Interpreter::ram.size - 1, 2) {
    ops_.reserve(most_ops);
    forget();
    core.ops = ops_.data();
    core.entries = &entries_[0];
    core.is_code = &is_code_[0];
}

const Op* Blocks::at(Address address) {
    if (entries_[address] == 0) {
        if (ops_.size() + most_ops_in_block > most_ops) {
            forget();
        }
        entries_[address] = static_cast<std::uint32_t>(ops_.size());
        Translator(*this, address, false).translate();
    }
    return &ops_[entries_[address]];
}

const Op* Blocks::link(const Op* stub) {
    const std::size_t branch = index_of(stub) - (std::size_t{stub->s} << 8U | stub->t);
    const std::size_t size_before = ops_.size();
    const Op* block = at(static_cast<Address>(stub->value));
    if (ops_.size() >= size_before) {  // Otherwise the branch is forgotten.
        ops_[branch].value = static_cast<std::int32_t>(block - &ops_[branch]) * op_size;
    }
    return block;
}

const Op* Blocks::isolate(const Op* store) {
    const Address start = address_of(store) - ((origins_[index_of(store)] & in_slot) != 0 ? 4 : 0);
    forget();
    Translator(*this, start, true).translate();
    return &ops_[1];
}

void Blocks::stop_at(Address address) {
    if (breakpoints_.insert(address).second && is_code_[address]) {
        forget();
    }
}

void Blocks::before_load(Address address, std::span<const std::uint8_t> bytes) {
    const std::span<const std::uint8_t> old = memory_.bytes(address, bytes.size());
    // A snapshot is mostly what is there already, or data.
    constexpr std::size_t stride = 256;
    for (std::size_t start = 0; start < bytes.size(); start += stride) {
        const std::size_t end = std::min(start + stride, bytes.size());
        if (std::memcmp(&old[start], &bytes[start], end - start) == 0) {
            continue;
        }
        for (std::size_t i = start; i < end; ++i) {
            if (is_code_[address + static_cast<Address>(i)] && old[i] != bytes[i]) {
                forget();
                return;
            }
        }
    }
}

void Blocks::forget() {
    for (const Address address : code_) {
        entries_[address] = 0;
        is_code_[address] = false;
    }
    code_.clear();
    // No block has the index 0.
    ops_.resize(1);
    origins_.resize(1);
}

}  // namespace lockstep::cpu::vr4300::threaded
