#include "port/request.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep::library {
namespace {

std::string_view text_at(const char* pointer) {
    if (pointer == nullptr) {
        throw Error("it gave NULL for a name or a message");
    }
    return std::string_view(pointer).substr(0, longest_text);
}

[[noreturn]] void not_allowed(const char* function, Op op) {
    constexpr std::array handlers{"lockstep_hello", "`world`", "a routine", "`start`", "`step`"};
    throw Error(fmt::format("{} cannot be used in {}", function, handlers.at(static_cast<std::size_t>(op))));
}

}  // namespace

void FieldFinder::take_fields(MessageReader& message) {
    fields_ = {};
    guesses_ = {};
    for (auto left = message.take<std::size_t>(); left > 0; --left) {
        fields_.add({.name = std::string(message.take_text()),
                     .type = message.take<Type>(),
                     .count = message.take<std::size_t>()});
    }
}

const Field& FieldFinder::find(const char* name, std::size_t index, bool as_float) const {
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

template <auto Member, class Return, class... Arguments>
Return Request::from_c(lockstep_request* request, Arguments... arguments) noexcept {
    auto& self = static_cast<Request&>(*request);
    try {
        return (self.*Member)(arguments...);
    } catch (const Error& misuse) {
        self.refuse_(misuse.what());
        std::abort();
    }
}

Request::Request(std::function<void(const std::string&)> refuse)
    : lockstep_request{.get_integer = from_c<&Request::on_get_integer>,
                       .get_float = from_c<&Request::on_get_float>,
                       .set_integer = from_c<&Request::on_set_integer>,
                       .set_float = from_c<&Request::on_set_float>,
                       .world_array = from_c<&Request::on_world_array>,
                       .level = from_c<&Request::on_level>,
                       .take_exit = from_c<&Request::on_exit>,
                       .cause = from_c<&Request::on_cause>,
                       .skip = from_c<&Request::on_skip>,
                       .fail = from_c<&Request::on_fail>},
      refuse_(std::move(refuse)) {}

void Request::take_routine(MessageReader& message) {
    exits_.resize(message.take<std::size_t>());
    std::ranges::generate(exits_, [&] { return message.take_text(); });
    fields_.take_fields(message);
    inputs_.take_fields(message);
    given_.resize(fields_.slots());
    is_set_.resize(fields_.slots());
    input_.resize(inputs_.slots());
}

void Request::take_world(MessageReader& message) {
    level_ = message.take_text();
    arrays_.resize(message.take<std::size_t>());
    views_.clear();
    for (WorldArray& array : arrays_) {
        array = {std::string(message.take_text()), message.take_list<std::size_t>(), message.take_list<std::int32_t>()};
        views_.push_back({array.values.data(), array.values.size(), {1, 1, 1, 1}});
        std::ranges::copy(array.shape, std::begin(views_.back().shape));
    }
}

void Request::begin(Op op, MessageReader& message) {
    op_ = op;
    std::ranges::fill(is_set_, 0);
    exit_ = 0;
    cause_.clear();
    answer_ = Answer::done;
    if (op == Op::world) {
        take_world(message);
    } else if (op == Op::step) {
        message.take_all(std::span(input_));
    } else {
        message.take_all(std::span(given_));
        state_ = given_;
    }
}

bool Request::put_answer(MessageWriter& answer) const {
    if (answer_ == Answer::failed) {
        throw Error("it reports an error: " + text_);
    }
    answer.put(answer_);
    if (answer_ == Answer::skipped) {
        answer.put_list(text_);
    }
    return answer_ == Answer::done;
}

void Request::put_result(MessageWriter& answer) const {
    answer.put(exit_);
    answer.put_all<std::uint8_t>(is_set_);
    answer.put_all<Value>(state_);
    answer.put_list(cause_);
}

inline void Request::require(bool allowed, const char* function) const {
    if (!allowed) {
        not_allowed(function, op_);
    }
}

inline Value Request::get(const char* name, std::size_t index, bool as_float) {
    if (op_ == Op::step) {
        return input_[inputs_.slot_of(name, index, as_float)];
    }
    require(op_ == Op::call || op_ == Op::start, "lockstep_get");
    return given_[fields_.slot_of(name, index, as_float)];
}

inline void Request::set(const char* name, std::size_t index, Value value, bool as_float) {
    require(op_ != Op::hello && op_ != Op::world, "lockstep_set");
    const std::size_t slot = fields_.slot_of(name, index, as_float);
    state_[slot] = value;
    is_set_[slot] = 1;
}

const lockstep_array* Request::on_world_array(const char* name) {
    require(op_ == Op::world, "lockstep_world_array");
    const auto found = std::ranges::find(arrays_, text_at(name), &WorldArray::name);
    if (found == arrays_.end()) {
        throw Error(unknown_name("world array", name, names_of(arrays_)));
    }
    return &views_[static_cast<std::size_t>(found - arrays_.begin())];
}

const char* Request::on_level() {
    require(op_ == Op::world, "lockstep_level");
    return level_.empty() ? nullptr : level_.c_str();
}

void Request::on_exit(const char* name) {
    require(op_ == Op::call || op_ == Op::step, "lockstep_exit");
    const auto found = std::ranges::find(exits_, text_at(name));
    if (found == exits_.end()) {
        throw Error(unknown_name("exit", name, {exits_.begin(), exits_.end()}));
    }
    exit_ = static_cast<std::uint32_t>(found - exits_.begin()) + 1;
}

void Request::on_cause(const char* text) {
    require(op_ == Op::call || op_ == Op::step, "lockstep_cause");
    cause_ = text_at(text);
}

void Request::on_skip(const char* reason) {
    require(op_ == Op::world || op_ == Op::start, "lockstep_skip");
    if (answer_ == Answer::done) {
        answer_ = Answer::skipped;
        text_ = text_at(reason);
    }
}

void Request::on_fail(const char* message) {
    if (answer_ != Answer::failed) {
        answer_ = Answer::failed;
        text_ = text_at(message);
    }
}

}  // namespace lockstep::library
