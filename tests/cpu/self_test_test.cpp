// A library whose hooks misbehave must be refused. This file stands between the machines and Unicorn, to plant faults.
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include <dlfcn.h>
#include <unicorn/unicorn.h>

#include "cpu/guest.hpp"

namespace {

enum class Fault { none, loses_a_store_after_a_split_load, repeats_stores, hides_loads, shifts_stores };

// NOLINTBEGIN(*-non-const-global-variables): Unicorn's callbacks are plain functions.
Fault fault = Fault::none;
bool load_was_split = false;
uc_cb_hookmem_t on_load = nullptr;
uc_cb_eventmem_t on_store = nullptr;
// NOLINTEND(*-non-const-global-variables)

void faulty_load(uc_engine* engine, uc_mem_type type, std::uint64_t address, int size, std::int64_t value, void* data) {
    load_was_split = address % 0x1000 + static_cast<std::uint64_t>(size) > 0x1000;
    if (fault != Fault::hides_loads) {
        on_load(engine, type, address, size, value, data);
    }
}

bool faulty_store(uc_engine* engine, uc_mem_type type, std::uint64_t address, int size, std::int64_t value,
                  void* data) {
    if (fault == Fault::loses_a_store_after_a_split_load && load_was_split) {
        return true;
    }
    if (fault == Fault::repeats_stores) {
        on_store(engine, type, address, size, value, data);
    }
    return on_store(engine, type, address + (fault == Fault::shifts_stores ? 4 : 0), size, value, data);
}

}  // namespace

// NOLINTNEXTLINE(cert-dcl50-cpp): Unicorn's own signature.
uc_err uc_hook_add(uc_engine* uc, uc_hook* hh, int type, void* callback, void* user_data, std::uint64_t begin,
                   std::uint64_t end, ...) {
    if (fault != Fault::none && type == UC_HOOK_MEM_READ_AFTER) {
        on_load = reinterpret_cast<uc_cb_hookmem_t>(std::exchange(callback, reinterpret_cast<void*>(faulty_load)));
    }
    if (fault != Fault::none && type == UC_HOOK_MEM_WRITE_PROT) {
        on_store = reinterpret_cast<uc_cb_eventmem_t>(std::exchange(callback, reinterpret_cast<void*>(faulty_store)));
    }
    const auto add = reinterpret_cast<decltype(&uc_hook_add)>(dlsym(RTLD_NEXT, "uc_hook_add"));
    return add(uc, hh, type, callback, user_data, begin, end);
}

namespace lockstep::cpu {
namespace {

[[noreturn]] void open_with(Fault planted, Kind kind) {
    fault = planted;
    try {
        open(kind, {});
    } catch (const std::runtime_error& error) {
        std::cerr << error.what();
    }
    std::_Exit(0);
}

TEST(SelfTest, RefusesALibraryWhoseHooksMisbehave) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");  // A new process, which has not yet run the self-test.
    for (const auto& [planted, kind] : {std::pair{Fault::loses_a_store_after_a_split_load, Kind::m68000},
                                        {Fault::repeats_stores, Kind::m68000},
                                        {Fault::hides_loads, Kind::m68000},
                                        {Fault::repeats_stores, Kind::vr4300},
                                        {Fault::hides_loads, Kind::vr4300},
                                        {Fault::shifts_stores, Kind::vr4300}}) {
        EXPECT_EXIT(open_with(planted, kind), testing::ExitedWithCode(0), "fails the self-test");
    }
}

}  // namespace
}  // namespace lockstep::cpu
