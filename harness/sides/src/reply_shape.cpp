#include "sides/reply_shape.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep {

const std::vector<std::size_t>* ReplyShape::accept(std::vector<const Field*> reported) {
    std::ranges::sort(reported);
    const auto has = [](const std::vector<const Field*>& set, const Field& field) {
        return std::ranges::binary_search(set, &field);
    };
    const std::scoped_lock lock(mutex_);
    if (!fixed_) {
        if (std::ranges::none_of(reported, &Field::written)) {
            throw Error(
                fmt::format("the reply has no field that {} writes, so nothing would be compared", routine_.name));
        }
        for (std::size_t slot = 0; slot < routine_.fields.slots(); ++slot) {
            if (!has(reported, routine_.fields.owner_of(slot))) {
                omitted_.push_back(slot);
            }
        }
        fixed_ = std::move(reported);
    } else if (reported != *fixed_) {
        const Field& odd = *std::ranges::find_if(
            routine_.fields, [&](const Field& field) { return has(reported, field) != has(*fixed_, field); });
        throw Error(fmt::format("this reply {} {}, unlike the first for {}; every reply must have the same fields",
                                has(reported, odd) ? "has" : "lacks", odd.name, routine_.name));
    }
    return omitted_.empty() ? nullptr : &omitted_;
}

std::string_view known_exit(const Routine& routine, std::string_view name) {
    const std::vector<std::string_view> all = routine.all_exits();
    const auto found = std::ranges::find(all, name);
    if (found == all.end()) {
        throw Error(unknown_name("exit", name, all));
    }
    return *found;
}

void require_loaded_as_given(const Fields& fields, std::span<const Value> given, std::span<const Value> loaded) {
    for (std::size_t slot = 0; slot < given.size(); ++slot) {
        if (given[slot] != loaded[slot]) {
            const Type type = fields.owner_of(slot).type;
            throw Error(
                fmt::format("a fault of the adapter, not of the physics: it was started with {} = {} and loaded {}",
                            fields.slot_name(slot), to_text(type, given[slot]), to_text(type, loaded[slot])));
        }
    }
}

}  // namespace lockstep
