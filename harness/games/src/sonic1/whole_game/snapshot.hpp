// Plain values as bytes, for snapshots, which only the build that wrote them reads.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <type_traits>

#include "model/error.hpp"

namespace lockstep::games::sonic1 {

template <class... Plain>
void put_plain(std::string& bytes, const Plain&... values) {
    static_assert((std::has_unique_object_representations_v<Plain> && ...), "padding would make equal states differ");
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

/// Takes them off the front.
inline void take_bytes(std::string_view& bytes, std::span<std::byte> to) {
    if (bytes.size() < to.size()) {
        throw Error("the snapshot is cut short");
    }
    std::memcpy(to.data(), bytes.data(), to.size());
    bytes.remove_prefix(to.size());
}

template <class... Plain>
void take_plain(std::string_view& bytes, Plain&... values) {
    (take_bytes(bytes, std::as_writable_bytes(std::span(&values, 1))), ...);
}

}  // namespace lockstep::games::sonic1
