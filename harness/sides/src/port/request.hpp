// The other side of lockstep/port.h: what its functions do, in the library's process.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "lockstep/port.h"
#include "model/game.hpp"
#include "port/message.hpp"

namespace lockstep::library {

/// Finds fields by name. Nearly every name is a literal, so its address is a good guess.
class FieldFinder {
public:
    explicit FieldFinder(std::string_view kind) : kind_(kind) {}

    void take_fields(MessageReader& message);
    std::size_t slots() const { return fields_.slots(); }

    /// Throws Error unless the field has that element, and is of that sort.
    std::size_t slot_of(const char* name, std::size_t index, bool as_float) {
        const Field*& guess = guesses_[reinterpret_cast<std::uintptr_t>(name) % guesses_.size()];
        if (guess == nullptr || name == nullptr || std::strcmp(guess->name.c_str(), name) != 0 ||
            as_float != (guess->type == Type::f32) || index >= guess->count) [[unlikely]] {
            guess = &find(name, index, as_float);
        }
        return guess->slot + index;
    }

private:
    const Field& find(const char* name, std::size_t index, bool as_float) const;

    std::string_view kind_;
    Fields fields_;
    std::array<const Field*, 4096> guesses_{};
};

class Request : public lockstep_request {
public:
    /// `refuse` is told of a misuse and must not return, since the library's code cannot be unwound.
    explicit Request(std::function<void(const std::string&)> refuse);

    void take_routine(MessageReader& message);
    /// Forgets the last answer, and takes what a world, a call, a start or a step is given.
    void begin(Op op, MessageReader& message);

    /// Returns whether it is `done`. If the library failed, it throws Error instead.
    bool put_answer(MessageWriter& answer) const;
    /// The exit's place in Routine::all_exits counting from 1, or 0; a byte for each slot, 1 if set; the whole state;
    /// the cause.
    void put_result(MessageWriter& answer) const;
    bool goes_on() const { return exit_ == 0 || exits_[exit_ - 1] == exits::returned; }

private:
    template <auto Member, class Return, class... Arguments>
    static Return from_c(lockstep_request* request, Arguments... arguments) noexcept;

    void take_world(MessageReader& message);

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
    void require(bool allowed, const char* function) const;

    std::function<void(const std::string&)> refuse_;
    std::vector<std::string> exits_;
    FieldFinder fields_{"field"};
    FieldFinder inputs_{"button or axis"};

    std::string level_;
    std::vector<WorldArray> arrays_;
    std::vector<lockstep_array> views_;

    Op op_ = Op::hello;
    Values given_;
    Values input_;
    Values state_;
    std::vector<std::uint8_t> is_set_;
    std::uint32_t exit_ = 0;
    std::string cause_;
    Answer answer_ = Answer::done;
    std::string text_;
};

}  // namespace lockstep::library
