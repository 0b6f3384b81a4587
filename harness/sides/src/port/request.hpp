// The other side of lockstep/port.h: what its functions do, in the library's process.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "lockstep/port.h"
#include "model/game.hpp"
#include "port/message.hpp"

namespace lockstep::library {

inline std::string_view text_at(const char* pointer) {
    if (pointer == nullptr) {
        throw Error("it gave NULL for a name or a message");
    }
    return std::string_view(pointer).substr(0, longest_text);
}

/// Finds fields by name. Nearly every name is a literal, so its address is a good guess.
class FieldFinder {
public:
    explicit FieldFinder(std::string_view kind) : kind_(kind) {}

    void take_fields(MessageReader& message) {
        fields_ = {};
        guesses_ = {};
        for (auto left = message.take<std::size_t>(); left > 0; --left) {
            fields_.add({.name = std::string(message.take_text()),
                         .type = message.take<Type>(),
                         .count = message.take<std::size_t>()});
        }
    }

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
    const Field& find(const char* name, std::size_t index, bool as_float) const {
        const Field* field = fields_.find(text_at(name));
        if (field == nullptr) {
            throw Error(unknown_name(kind_, name, names_of(fields_)));
        }
        if (as_float != (field->type == Type::f32)) {
            throw Error(fmt::format("{} is {}, so it takes the functions {} _float in their names", name,
                                    name_of(field->type), as_float ? "without" : "with"));
        }
        if (index >= field->count) {
            throw Error(fmt::format("{} has no element {}: its last is {}", name, index, field->count - 1));
        }
        return *field;
    }

    std::string_view kind_;
    Fields fields_;
    std::array<const Field*, 4096> guesses_{};
};

/// What a world or a scene holds, and the library's views of it.
struct HeldArrays {
    void take(MessageReader& message) {
        kinds = message.take_texts();
        kind_names.clear();
        std::ranges::transform(kinds, std::back_inserter(kind_names), &std::string::c_str);
        kind_names.push_back(nullptr);
        arrays.resize(message.take<std::size_t>());
        views.clear();
        for (WorldArray& array : arrays) {
            array = {std::string(message.take_text()), message.take_list<std::size_t>(),
                     message.take_list<std::int32_t>()};
            views.push_back({array.values.data(), array.values.size(), {1, 1, 1, 1}});
            std::ranges::copy(array.shape, std::begin(views.back().shape));
        }
    }

    std::vector<std::string> kinds;
    std::vector<const char*> kind_names;
    std::vector<WorldArray> arrays;
    std::vector<lockstep_array> views;
};

class Request : public lockstep_request {
public:
    /// `refuse` is told of a misuse and must not return, since the library's code cannot be unwound.
    explicit Request(std::function<void(const std::string&)> refuse)
        : lockstep_request{.get_integer = from_c<&Request::on_get_integer>,
                           .get_float = from_c<&Request::on_get_float>,
                           .set_integer = from_c<&Request::on_set_integer>,
                           .set_float = from_c<&Request::on_set_float>,
                           .world_array = from_c<&Request::on_world_array>,
                           .level = from_c<&Request::on_level>,
                           .take_exit = from_c<&Request::on_exit>,
                           .cause = from_c<&Request::on_cause>,
                           .skip = from_c<&Request::on_skip>,
                           .fail = from_c<&Request::on_fail>,
                           .kinds = from_c<&Request::on_kinds>},
          refuse_(std::move(refuse)) {}

    void take_routine(MessageReader& message) {
        exits_.resize(message.take<std::size_t>());
        std::ranges::generate(exits_, [&] { return message.take_text(); });
        fields_.take_fields(message);
        inputs_.take_fields(message);
        given_.resize(fields_.slots());
        is_set_.resize(fields_.slots());
        input_.resize(inputs_.slots());
    }

    /// Forgets the last answer, and takes what a world, a scene, a call, a start or a step is given.
    void begin(Op op, MessageReader& message) {
        op_ = op;
        std::ranges::fill(is_set_, 0);
        exit_ = 0;
        cause_.clear();
        answer_ = Answer::done;
        if (op == Op::world) {
            level_ = message.take_text();
            world_.take(message);
        } else if (op == Op::scene) {
            scene_.take(message);
        } else if (op == Op::step) {
            message.take_all(std::span(input_));
        } else {
            message.take_all(std::span(given_));
            state_ = given_;
        }
    }

    void decline(std::string_view reason) {
        if (answer_ == Answer::done) {
            answer_ = Answer::skipped;
            text_ = reason;
        }
    }

    /// Why the library declined, if it did. If it failed, this throws Error instead, as the next does.
    std::optional<std::string> refusal() const {
        if (answer_ == Answer::failed) {
            throw Error("it reports an error: " + text_);
        }
        return answer_ == Answer::skipped ? std::optional(text_) : std::nullopt;
    }

    /// Returns whether it is `done`.
    bool put_answer(MessageWriter& answer) const {
        const std::optional<std::string> reason = refusal();
        answer.put(answer_);
        if (reason) {
            answer.put_list(*reason);
        }
        return !reason;
    }

    /// The exit's place in Routine::all_exits counting from 1, or 0; a byte for each slot, 1 if set; the whole state;
    /// the cause.
    void put_result(MessageWriter& answer) const {
        answer.put(exit_);
        answer.put_all<std::uint8_t>(is_set_);
        answer.put_all<Value>(state_);
        answer.put_list(cause_);
    }

    bool goes_on() const { return exit_ == 0 || exits_[exit_ - 1] == exits::returned; }

private:
    [[noreturn]] static void not_allowed(const char* function, Op op) {
        constexpr std::array handlers{"lockstep_hello", "`world`", "a routine", "`start`", "`step`", "`scene`"};
        throw Error(fmt::format("{} cannot be used in {}", function, handlers.at(static_cast<std::size_t>(op))));
    }

    template <auto Member, class Return, class... Arguments>
    static Return from_c(lockstep_request* request, Arguments... arguments) noexcept {
        auto& self = static_cast<Request&>(*request);
        try {
            return (self.*Member)(arguments...);
        } catch (const Error& misuse) {
            self.refuse_(misuse.what());
            std::abort();
        }
    }

    const HeldArrays& held(const char* function) const {
        require(op_ == Op::world || op_ == Op::scene, function);
        return op_ == Op::world ? world_ : scene_;
    }

    Value get(const char* name, std::size_t index, bool as_float) {
        if (op_ == Op::step) {
            return input_[inputs_.slot_of(name, index, as_float)];
        }
        require(op_ == Op::call || op_ == Op::start, "lockstep_get");
        return given_[fields_.slot_of(name, index, as_float)];
    }

    void set(const char* name, std::size_t index, Value value, bool as_float) {
        require(op_ == Op::call || op_ == Op::start || op_ == Op::step, "lockstep_set");
        const std::size_t slot = fields_.slot_of(name, index, as_float);
        state_[slot] = value;
        is_set_[slot] = 1;
    }

    Value on_get_integer(const char* name, std::size_t index) { return get(name, index, false); }
    float on_get_float(const char* name, std::size_t index) { return to_float(get(name, index, true)); }
    void on_set_integer(const char* name, std::size_t index, Value value) { set(name, index, value, false); }
    void on_set_float(const char* name, std::size_t index, float value) { set(name, index, from_float(value), true); }

    const lockstep_array* on_world_array(const char* name) {
        const HeldArrays& from = held("lockstep_world_array");
        const auto found = std::ranges::find(from.arrays, text_at(name), &WorldArray::name);
        if (found == from.arrays.end()) {
            throw Error(unknown_name(op_ == Op::world ? "world array" : "scene array", name, names_of(from.arrays)));
        }
        return &from.views[static_cast<std::size_t>(found - from.arrays.begin())];
    }

    const char* const* on_kinds() { return held("lockstep_kinds").kind_names.data(); }

    const char* on_level() {
        require(op_ == Op::world, "lockstep_level");
        return level_.empty() ? nullptr : level_.c_str();
    }

    void on_exit(const char* name) {
        require(op_ == Op::call || op_ == Op::step, "lockstep_exit");
        const auto found = std::ranges::find(exits_, text_at(name));
        if (found == exits_.end()) {
            throw Error(unknown_name("exit", name, {exits_.begin(), exits_.end()}));
        }
        exit_ = static_cast<std::uint32_t>(found - exits_.begin()) + 1;
    }

    void on_cause(const char* text) {
        require(op_ == Op::call || op_ == Op::step, "lockstep_cause");
        cause_ = text_at(text);
    }

    void on_skip(const char* reason) {
        require(op_ == Op::world || op_ == Op::scene || op_ == Op::start, "lockstep_skip");
        decline(text_at(reason));
    }

    void on_fail(const char* message) {
        if (answer_ != Answer::failed) {
            answer_ = Answer::failed;
            text_ = text_at(message);
        }
    }

    void require(bool allowed, const char* function) const {
        if (!allowed) {
            not_allowed(function, op_);
        }
    }

    std::function<void(const std::string&)> refuse_;
    std::vector<std::string> exits_;
    FieldFinder fields_{"field"};
    FieldFinder inputs_{"button or axis"};

    std::string level_;
    HeldArrays world_;
    HeldArrays scene_;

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
