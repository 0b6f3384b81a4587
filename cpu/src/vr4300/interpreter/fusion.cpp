// Most of an interpreter's time goes on the jump from one operation to the next, which the host often fails to predict.
#include <algorithm>
#include <functional>

#include "vr4300/interpreter/branches.hpp"
#include "vr4300/interpreter/floats.hpp"
#include "vr4300/interpreter/integers.hpp"
#include "vr4300/interpreter/transfers.hpp"

namespace lockstep::cpu::vr4300::threaded {
namespace {

/// A handler for every sequence of `Length` of these steps.
template <std::size_t Length, class... Steps>
class Sequences {
public:
    /// Whether the operations begin with such a sequence. The first then does them all.
    static bool fuse_first(std::span<Op> ops) {
        static constexpr std::array<Handler, sizeof...(Steps)> alone{run_steps<Steps>...};
        if (ops.size() < Length) {
            return false;
        }
        std::array<std::size_t, Length> kinds{};
        for (std::size_t i = 0; i < Length; ++i) {
            kinds.at(i) = static_cast<std::size_t>(std::ranges::find(alone, ops[i].run) - alone.begin());
            if (kinds.at(i) == alone.size()) {
                return false;
            }
        }
        static constexpr auto handlers = table<>();
        ops.front().run = look_up(handlers, kinds.data());
        return true;
    }

private:
    /// Arrays within arrays, a level for each step after the first ones.
    template <class... First>
    static constexpr auto table() {
        if constexpr (sizeof...(First) == Length) {
            return Handler{run_steps<First...>};
        } else {
            return std::array{table<First..., Steps>()...};
        }
    }

    static Handler look_up(Handler handler, const std::size_t* /*kinds*/) { return handler; }
    template <class Inner, std::size_t Size>
    static Handler look_up(const std::array<Inner, Size>& handlers, const std::size_t* kinds) {
        return look_up(handlers.at(*kinds), kinds + 1);
    }
};

/// These make up over half of what compiled code runs. Each one more costs much time to compile.
template <std::size_t Length, class... More>
using OfCommonSteps = Sequences<Length, Perform<add_words>, Load<General<std::int32_t>>, Store<General<std::uint32_t>>,
                                Load<Floating<std::uint32_t>>, Load<General<std::int16_t>>, More...>;

using Triples = OfCommonSteps<3>;
using Pairs =
    OfCommonSteps<2, Perform<on_constant<left_word>>, BranchIf<std::equal_to<>{}>, BranchIf<std::not_equal_to<>{}>,
                  JumpToRegister, Store<Floating<std::uint32_t>>, Store<General<std::uint16_t>>,
                  Calculate<float, float, std::multiplies<>{}>, Perform<word_to_fpu>>;

}  // namespace

void fuse(std::span<Op> block) {
    while (!block.empty()) {
        if (Triples::fuse_first(block)) {
            block = block.subspan(3);
        } else {
            block = block.subspan(Pairs::fuse_first(block) ? 2 : 1);
        }
    }
}

}  // namespace lockstep::cpu::vr4300::threaded
