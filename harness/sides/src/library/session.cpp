#include "library/session.hpp"

#include <fmt/format.h>

#include "library/host.hpp"

namespace lockstep::library {

Session::Session(const Library& library, const Routine& routine)
    : game_(library.game),
      routine_(routine),
      exits_(routine.all_exits()),
      process_([&](Line line) { host(library.file, library.game, routine, line); }, library.deadline) {
    exits_.insert(exits_.begin(), exits::unstated);
    process_.receive(reply_);
    take_answer();
    takes_worlds_ = reply_.take<std::uint8_t>() != 0;
    while (!reply_.spent()) {
        routines_.push_back(reply_.take_list<std::string>());
    }
}

void Session::take_answer() {
    const auto answer = reply_.take<Answer>();
    if (answer == Answer::skipped) {
        throw Skipped(reply_.take_list<std::string>());
    }
    if (answer != Answer::done) {
        throw Error(reply_.take_list<std::string>());
    }
}

void Session::set_world(const World& world) {
    if (!takes_worlds_ || !routine_.needs_world || world.data == loaded_world_) {
        return;
    }
    loaded_world_.reset();
    request_.put(Op::world);
    request_.put_list(world.level);
    for (const WorldArray& array : game_.world_arrays ? game_.world_arrays(world) : std::vector<WorldArray>()) {
        request_.put_list(array.name);
        request_.put_list(array.shape);
        request_.put_list(array.values);
    }
    process_.send(request_);
    process_.receive(reply_);
    take_answer();
    loaded_world_ = world.data;
}

Session::Reply Session::take_result(std::span<Value> state) {
    take_answer();
    const auto exit = reply_.take<std::uint32_t>();
    if (exit >= exits_.size()) {
        Message::garbled();
    }
    const std::string_view is_set = reply_.take_bytes(state.size());
    const std::string_view values = reply_.take_bytes(state.size_bytes());
    for (std::size_t slot = 0; slot < state.size(); ++slot) {
        if (is_set[slot] != 0) {
            std::memcpy(&state[slot], &values[slot * sizeof(Value)], sizeof(Value));
        }
    }
    return {exits_[exit], is_set, reply_.take_bytes(reply_.take<std::size_t>())};
}

std::vector<const Field*> Session::fields_set(const Reply& reply) const {
    return routine_.fields.where([&](const Field& field) {
        const std::string_view elements = reply.is_set.substr(field.slot, field.count);
        const std::size_t missing = elements.find('\0');
        if (missing != std::string_view::npos && elements.find_first_not_of('\0') != std::string_view::npos) {
            throw Error(fmt::format("it sets part of {0}, but not {0}[{1}]", field.name, missing));
        }
        return missing == std::string_view::npos;
    });
}

}  // namespace lockstep::library
