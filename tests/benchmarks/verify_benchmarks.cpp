// What a fully compared case costs, in time and in memory.
#include <array>
#include <stdexcept>

#include <sys/resource.h>
#include <unicorn/unicorn.h>

#include "check/verify.hpp"
#include "comparison.hpp"
#include "games/games.hpp"
#include "sides/sides.hpp"
#include "stubs/image.hpp"

namespace lockstep::benchmarks {
namespace {

void verify_object_fall(std::uint64_t cases) {
    const Game& game = find_game("sonic1");
    const auto stub = machine_side(game, {"stub", game.stub()});
    if (verify(game, game.routine("object_fall"), *stub, *reference_side(game), {.cases = cases}).failure) {
        throw std::runtime_error("object_fall differs");
    }
}

/// Generation, both sides, and the comparison of fields, registers and memory.
void compared_cases(benchmark::State& state) {
    constexpr std::int64_t cases = 100'000;
    while (state.KeepRunningBatch(cases)) {
        verify_object_fall(cases);
    }
    state.SetItemsProcessed(state.iterations());
}

void must(uc_err error) {
    if (error != UC_ERR_OK) {
        throw std::runtime_error(uc_strerror(error));
    }
}

/// The same code with no hooks, and nothing set but the stack pointer. A new engine now and then bounds what `until`
/// leaks.
void bare_calls(benchmark::State& state) {
    constexpr std::int64_t calls = 10'000;
    constexpr std::uint32_t player = 0xFFFFD000;
    constexpr std::uint32_t stack = 0xFFFFFDFC;
    constexpr std::uint32_t return_address = 0x10000;
    constexpr std::array<std::uint8_t, 4> pushed{0x00, 0x01, 0x00, 0x00};
    const stubs::Image& image = stubs::sonic1();
    const std::uint32_t entry = image.address_of("object_fall");
    while (state.KeepRunningBatch(calls)) {
        state.PauseTiming();
        uc_engine* engine = nullptr;
        must(uc_open(UC_ARCH_M68K, UC_MODE_BIG_ENDIAN, &engine));
        must(uc_ctl_set_cpu_model(engine, UC_CPU_M68K_M5206));
        must(uc_mem_map(engine, 0, 0x20000, UC_PROT_READ | UC_PROT_EXEC));
        must(uc_mem_map(engine, 0xFFFF0000, 0x10000, UC_PROT_READ | UC_PROT_WRITE));
        must(uc_mem_write(engine, image.origin, image.bytes.data(), image.bytes.size()));
        must(uc_mem_write(engine, stack, pushed.data(), pushed.size()));
        must(uc_reg_write(engine, UC_M68K_REG_A0, &player));
        state.ResumeTiming();
        for (std::int64_t call = 0; call < calls; ++call) {
            must(uc_reg_write(engine, UC_M68K_REG_A7, &stack));
            must(uc_emu_start(engine, entry, return_address, 0, 0));
        }
        state.PauseTiming();
        must(uc_close(engine));
        state.ResumeTiming();
    }
    state.SetItemsProcessed(state.iterations());
}

double peak_mebibytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

void memory_growth(benchmark::State& state) {
    while (state.KeepRunning()) {
        verify_object_fall(100'000);
        const double small = state.counters["peak_MiB_100k"] = peak_mebibytes();
        verify_object_fall(10'000'000);
        state.counters["peak_MiB_10M"] = peak_mebibytes();
        state.counters["ratio"] = peak_mebibytes() / small;
    }
}

}  // namespace

void add_verify_benchmarks() {
    // First, because a process's peak never falls.
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it.
    benchmark::RegisterBenchmark("object_fall/memory", memory_growth)->Iterations(1)->Unit(benchmark::kMillisecond);
    compare("object_fall", {"compared_case", compared_cases}, {"bare_until", bare_calls});
}

}  // namespace lockstep::benchmarks
