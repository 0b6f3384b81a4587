#include "address_space.hpp"

#include <new>

#include <sys/mman.h>
#include <sys/resource.h>

namespace lockstep::cpu {
namespace {

bool is_capped(int resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

}  // namespace

std::unique_lock<std::mutex> turn_to_reserve() {
    static std::mutex mutex;
    return is_capped(RLIMIT_AS) || is_capped(RLIMIT_DATA) ? std::unique_lock(mutex) : std::unique_lock<std::mutex>();
}

void require_addresses(std::size_t size) {
    void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        throw std::bad_alloc();
    }
    munmap(pages, size);
}

}  // namespace lockstep::cpu
