// Under `ulimit -v`, addresses run out long before memory does.
#pragma once

#include <cstddef>
#include <mutex>

namespace lockstep::cpu {

/// Whoever reserves many addresses holds this meanwhile. It locks nothing in a process that has no cap.
std::unique_lock<std::mutex> turn_to_reserve();

/// Throws std::bad_alloc unless that many could be reserved now.
void require_addresses(std::size_t size);

}  // namespace lockstep::cpu
