#include "sides/reply_shape.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace lockstep {

void ReplyShape::fix(const std::vector<const Field*>& reported) {
    const std::scoped_lock lock(mutex_);
    if (is_fixed_) {
        return;
    }
    if (std::ranges::none_of(reported, &Field::written)) {
        throw Error(fmt::format("the reply has no field that {} writes, so nothing would be compared", routine_.name));
    }
    for (std::size_t slot = 0; slot < routine_.fields.slots(); ++slot) {
        if (!std::ranges::binary_search(reported, &routine_.fields.owner_of(slot))) {
            omitted_.push_back(slot);
        }
    }
    fixed_ = reported;
    is_fixed_ = true;
}

const std::vector<std::size_t>* ReplyShape::accept(std::vector<const Field*> reported) {
    std::ranges::sort(reported);
    std::erase_if(reported, [this](const Field* field) { return !std::ranges::binary_search(known_, field); });
    if (!is_fixed_) {
        fix(reported);
    }
    if (reported != fixed_) {
        std::vector<const Field*> odd;
        std::ranges::set_symmetric_difference(reported, fixed_, std::back_inserter(odd));
        throw Error(fmt::format("this reply {} {}, unlike the first for {}; every reply must have the same fields",
                                std::ranges::binary_search(reported, odd.front()) ? "has" : "lacks", odd.front()->name,
                                routine_.name));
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

void ReplyShape::require_loaded_as_given(std::span<const Value> given, std::span<const Value> loaded) const {
    const Fields& fields = routine_.fields;
    for (std::size_t slot = 0; slot < given.size(); ++slot) {
        if (given[slot] != loaded[slot] && std::ranges::binary_search(known_, &fields.owner_of(slot))) {
            const Type type = fields.owner_of(slot).type;
            throw Error(
                fmt::format("a fault of the adapter, not of the physics: it was started with {} = {} and loaded {}",
                            fields.slot_name(slot), to_text(type, given[slot]), to_text(type, loaded[slot])));
        }
    }
}

}  // namespace lockstep
