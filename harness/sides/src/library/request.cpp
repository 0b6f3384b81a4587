#include "library/request.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep::library {
namespace {

const char* text_at(const char* pointer) {
    if (pointer == nullptr) {
        throw Error("it gave NULL for a name or a message");
    }
    return pointer;
}

/// What a step gets: each button, then the axes.
Fields input_fields(const Game& game) {
    Fields fields;
    for (const std::string& button : game.buttons) {
        fields.add({.name = button});
    }
    for (const Field& axis : game.axes) {
        fields.add(axis);
    }
    return fields;
}

}  // namespace

std::size_t FieldFinder::slot_of(const char* name, std::size_t index, bool as_float) {
    const Field*& field = guesses_[reinterpret_cast<std::uintptr_t>(text_at(name)) % guesses_.size()];
    if (field == nullptr || std::strcmp(field->name.c_str(), name) != 0) {
        field = fields_.find(name);
    }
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
    return field->slot + index;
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

Request::Request(const Game& game, const Routine& routine, std::function<void(const std::string&)> refuse)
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
      refuse_(std::move(refuse)),
      exits_(routine.all_exits()),
      inputs_(input_fields(game)),
      state_finder_(routine.fields, "field"),
      input_finder_(inputs_, "button or axis"),
      given_(routine.fields.slots()),
      input_(inputs_.slots()),
      result_(given_.size()),
      is_set_(given_.size()) {}

void Request::begin(Op op) {
    op_ = op;
    std::ranges::fill(is_set_, 0);
    exit_ = 0;
    cause_.clear();
    answer_ = Answer::done;
}

void Request::take_world(Message& request) {
    world_ = {.level = request.take_list<std::string>()};
    while (!request.spent()) {
        const WorldArray& array = world_.arrays.emplace_back(
            WorldArray{request.take_list<std::string>(), request.take_list<std::vector<std::size_t>>(),
                       request.take_list<std::vector<std::int32_t>>()});
        lockstep_array& view =
            world_.views.emplace_back(lockstep_array{array.values.data(), array.values.size(), {1, 1, 1, 1}});
        std::ranges::copy(array.shape, std::begin(view.shape));
    }
}

bool Request::put_refusal(Message& reply) const {
    if (answer_ != Answer::done) {
        reply.put(answer_);
        reply.put_list(text_);
    }
    return answer_ != Answer::done;
}

void Request::put_result(Message& reply) const {
    reply.put(exit_);
    reply.put_all<std::uint8_t>(is_set_);
    reply.put_all<Value>(result_);
    reply.put_list(cause_);
}

void Request::allow(std::string_view function, std::initializer_list<Op> ops) const {
    if (std::ranges::find(ops, op_) == ops.end()) {
        constexpr std::array handlers{"lockstep_hello", "`world`", "a routine", "`start`", "`step`"};
        throw Error(fmt::format("{} cannot be used in {}", function, handlers.at(static_cast<std::size_t>(op_))));
    }
}

Value Request::get(const char* name, std::size_t index, bool as_float) {
    if (op_ == Op::step) {
        return input_[input_finder_.slot_of(name, index, as_float)];
    }
    allow("lockstep_get", {Op::calls, Op::start});
    return given_[state_finder_.slot_of(name, index, as_float)];
}

void Request::set(const char* name, std::size_t index, Value value, bool as_float) {
    allow("lockstep_set", {Op::calls, Op::step, Op::start});
    const std::size_t slot = state_finder_.slot_of(name, index, as_float);
    result_[slot] = value;
    is_set_[slot] = 1;
}

const lockstep_array* Request::on_world_array(const char* name) {
    allow("lockstep_world_array", {Op::world});
    const auto found = std::ranges::find(world_.arrays, text_at(name), &WorldArray::name);
    if (found == world_.arrays.end()) {
        throw Error(unknown_name("world array", name, names_of(world_.arrays)));
    }
    return &world_.views[static_cast<std::size_t>(found - world_.arrays.begin())];
}

const char* Request::on_level() {
    allow("lockstep_level", {Op::world});
    return world_.level.empty() ? nullptr : world_.level.c_str();
}

void Request::on_exit(const char* name) {
    allow("lockstep_exit", {Op::calls, Op::step});
    const auto found = std::ranges::find(exits_, std::string_view(text_at(name)));
    if (found == exits_.end()) {
        throw Error(unknown_name("exit", name, exits_));
    }
    exit_ = static_cast<std::uint32_t>(found - exits_.begin()) + 1;
}

void Request::on_cause(const char* text) {
    allow("lockstep_cause", {Op::calls, Op::step});
    cause_ = text_at(text);
}

void Request::on_skip(const char* reason) {
    allow("lockstep_skip", {Op::world, Op::start});
    if (answer_ == Answer::done) {
        answer_ = Answer::skipped;
        text_ = text_at(reason);
    }
}

void Request::on_fail(const char* message) {
    if (answer_ != Answer::failed) {
        answer_ = Answer::failed;
        text_ = fmt::format("it reports an error: {}", text_at(message));
    }
}

}  // namespace lockstep::library
