// The other side of lockstep/port.h: what its functions do, in the library's process.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "library/message.hpp"
#include "lockstep/port.h"
#include "model/game.hpp"

namespace lockstep::library {

/// Finds fields by name. Nearly every name is a literal, so its address is a good guess.
class FieldFinder {
public:
    FieldFinder(const Fields& fields, std::string_view kind) : fields_(fields), kind_(kind) {}

    /// Throws Error unless the field has that element, and is of that sort.
    std::size_t slot_of(const char* name, std::size_t index, bool as_float);

private:
    const Fields& fields_;
    std::string_view kind_;
    std::array<const Field*, 1024> guesses_{};
};

struct LoadedWorld {
    std::string level;
    std::vector<WorldArray> arrays;
    std::vector<lockstep_array> views;
};

class Request : public lockstep_request {
public:
    /// `refuse` is told of a misuse and must not return, since the library's code cannot be unwound.
    Request(const Game& game, const Routine& routine, std::function<void(const std::string&)> refuse);

    /// Forgets the last reply.
    void begin(Op op);
    /// Where the values of a call, a start or a step go, after `begin`.
    std::span<Value> given() { return op_ == Op::step ? input_ : given_; }
    void take_world(Message& request);

    /// Whether the library skipped or failed, which is then written.
    bool put_refusal(Message& reply) const;
    /// The exit's place in Routine::all_exits counting from 1, or 0; a byte for each slot, 1 if set; the slots; the
    /// cause.
    void put_result(Message& reply) const;

private:
    template <auto Member, class Return, class... Arguments>
    static Return from_c(lockstep_request* request, Arguments... arguments) noexcept;

    Value get(const char* name, std::size_t index, bool as_float);
    void set(const char* name, std::size_t index, Value value, bool as_float);
    Value on_get_integer(const char* name, std::size_t index) { return get(name, index, false); }
    float on_get_float(const char* name, std::size_t index) { return to_float(get(name, index, true)); }
    void on_set_integer(const char* name, std::size_t index, Value value) { set(name, index, value, false); }
    void on_set_float(const char* name, std::size_t index, float value) { set(name, index, from_float(value), true); }
    const lockstep_array* on_world_array(const char* name);
    const char* on_level();
    void on_exit(const char* name);
    void on_cause(const char* text);
    void on_skip(const char* reason);
    void on_fail(const char* message);
    void allow(std::string_view function, std::initializer_list<Op> ops) const;

    std::function<void(const std::string&)> refuse_;
    std::vector<std::string_view> exits_;
    Fields inputs_;
    FieldFinder state_finder_;
    FieldFinder input_finder_;
    LoadedWorld world_;

    Op op_ = Op::hello;
    Values given_;
    Values input_;
    Values result_;
    std::vector<std::uint8_t> is_set_;
    std::uint32_t exit_ = 0;
    std::string cause_;
    Answer answer_ = Answer::done;
    std::string text_;
};

}  // namespace lockstep::library
