#include "unicorn/engine.hpp"

#include <stdexcept>

#include <fmt/format.h>

#include "address_space.hpp"

namespace lockstep::cpu {

void check(uc_err error, const char* action) {
    if (error != UC_ERR_OK) {
        throw std::runtime_error(fmt::format("Unicorn could not {}: {}", action, uc_strerror(error)));
    }
}

Engine open_engine(uc_arch architecture, int mode, int model) {
    // Unicorn reserves 1 GiB for translated code. If it cannot, it exits with status 1, which would read as a verdict.
    // The rest is for what other threads allocate meanwhile.
    constexpr std::size_t needed = std::size_t{1024 + 192} << 20U;
    const auto turn = turn_to_reserve();
    require_addresses(needed);
    uc_engine* opened = nullptr;
    check(uc_open(architecture, static_cast<uc_mode>(mode | UC_MODE_BIG_ENDIAN), &opened), "start");
    Engine engine(opened);
    check(uc_ctl_set_cpu_model(opened, model), "select the CPU");
    check(uc_ctl_exits_enable(opened), "run without an end address");
    std::uint32_t page_size = 0;  // To ask for it makes Unicorn reserve now.
    check(uc_ctl_get_page_size(opened, &page_size), "start");
    return engine;
}

Context save_context(uc_engine* engine) {
    uc_context* allocated = nullptr;
    check(uc_context_alloc(engine, &allocated), "allocate a context");
    Context context(allocated);
    check(uc_context_save(engine, allocated), "save a context");
    return context;
}

}  // namespace lockstep::cpu
