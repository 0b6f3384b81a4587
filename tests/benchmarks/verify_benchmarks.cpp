// What a fully compared case costs, in time and in memory.
#include <array>
#include <chrono>
#include <sstream>
#include <stdexcept>

#include <sys/resource.h>
#include <unicorn/unicorn.h>

#include "check/verify.hpp"
#include "cli/command_line.hpp"
#include "comparison.hpp"
#include "games/games.hpp"
#include "sides/sides.hpp"
#include "stubs/image.hpp"

namespace lockstep::benchmarks {
namespace {

void verify_stub(const std::string& game_name, const std::string& routine, std::uint64_t cases, unsigned threads = 1) {
    const Game& game = find_game(game_name);
    const auto stub = machine_side(game, {"stub", game.stub()});
    if (verify(game, game.routine(routine), *stub, *reference_side(game), {.cases = cases, .threads = threads})
            .failure) {
        throw std::runtime_error(routine + " differs");
    }
}

/// Generation, both sides, and the comparison of fields, registers and memory.
Measure compared_cases(const std::string& game, const std::string& routine) {
    return [=](benchmark::State& state) {
        constexpr std::int64_t cases = 200'000;
        while (state.KeepRunningBatch(cases)) {
            verify_stub(game, routine, cases);
        }
        state.SetItemsProcessed(state.iterations());
    };
}

void must(uc_err error) {
    if (error != UC_ERR_OK) {
        throw std::runtime_error(uc_strerror(error));
    }
}

/// An engine with a stub in it and no hooks, and the one register that each call needs anew.
struct BareCall {
    uc_engine* engine = nullptr;
    std::uint32_t entry = 0;
    std::uint32_t return_address = 0;
    int renewed = 0;
    std::uint32_t value = 0;
};

BareCall bare_object_fall() {
    constexpr std::uint32_t player = 0xFFFFD000;
    constexpr std::array<std::uint8_t, 4> pushed{0x00, 0x01, 0x00, 0x00};
    const stubs::Image& image = stubs::sonic1();
    BareCall call{nullptr, image.address_of("object_fall"), 0x10000, UC_M68K_REG_A7, 0xFFFFFDFC};
    must(uc_open(UC_ARCH_M68K, UC_MODE_BIG_ENDIAN, &call.engine));
    must(uc_ctl_set_cpu_model(call.engine, UC_CPU_M68K_M5206));
    must(uc_mem_map(call.engine, 0, 0x20000, UC_PROT_READ | UC_PROT_EXEC));
    must(uc_mem_map(call.engine, 0xFFFF0000, 0x10000, UC_PROT_READ | UC_PROT_WRITE));
    must(uc_mem_write(call.engine, image.origin, image.bytes.data(), image.bytes.size()));
    must(uc_mem_write(call.engine, call.value, pushed.data(), pushed.size()));
    must(uc_reg_write(call.engine, UC_M68K_REG_A0, &player));
    return call;
}

BareCall bare_apply_gravity() {
    constexpr std::uint32_t physical = 0x1FFFFFFF;
    constexpr std::uint32_t ram = 0x400000;  // Apart from the code, whose pages are slower to write.
    constexpr std::uint32_t stack = 0x80408000;
    constexpr std::uint32_t fpu_on = 0x20000000;
    const stubs::Image& image = stubs::sm64();
    BareCall call{nullptr, image.address_of("apply_gravity"), 0x80001000, UC_MIPS_REG_A0, 0x80000000 + ram};
    must(uc_open(UC_ARCH_MIPS, static_cast<uc_mode>(UC_MODE_MIPS32 | UC_MODE_BIG_ENDIAN), &call.engine));
    must(uc_mem_map(call.engine, 0, ram, UC_PROT_READ | UC_PROT_EXEC));
    must(uc_mem_map(call.engine, ram, 0x10000, UC_PROT_READ | UC_PROT_WRITE));
    must(uc_mem_write(call.engine, image.origin & physical, image.bytes.data(), image.bytes.size()));
    must(uc_reg_write(call.engine, UC_MIPS_REG_CP0_STATUS, &fpu_on));
    must(uc_reg_write(call.engine, UC_MIPS_REG_SP, &stack));
    must(uc_reg_write(call.engine, UC_MIPS_REG_RA, &call.return_address));
    return call;
}

/// A new engine now and then bounds what `until` leaks.
Measure bare_calls(BareCall (*set_up)()) {
    return [set_up](benchmark::State& state) {
        constexpr std::int64_t calls = 10'000;
        while (state.KeepRunningBatch(calls)) {
            state.PauseTiming();
            const BareCall call = set_up();
            state.ResumeTiming();
            for (std::int64_t done = 0; done < calls; ++done) {
                must(uc_reg_write(call.engine, call.renewed, &call.value));
                must(uc_emu_start(call.engine, call.entry, call.return_address, 0, 0));
            }
            state.PauseTiming();
            must(uc_close(call.engine));
            state.ResumeTiming();
        }
        state.SetItemsProcessed(state.iterations());
    };
}

/// By the clock on the wall, so it wants an idle machine.
void compare_threads(const std::string& work, std::function<std::uint64_t(unsigned threads)> run) {
    const auto on = [run = std::move(run)](unsigned threads) {
        return [run, threads](benchmark::State& state) {
            const auto began = std::chrono::steady_clock::now();
            std::uint64_t items = 0;
            while (state.KeepRunning()) {
                items += run(threads);
            }
            state.counters["items_per_second"] =
                static_cast<double>(items) /
                std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
        };
    };
    compare(work, {"2_threads", on(2)}, {"1_thread", on(1)});
}

double peak_mebibytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) / 1024;
}

void memory_growth(benchmark::State& state) {
    while (state.KeepRunning()) {
        verify_stub("sonic1", "object_fall", 100'000);
        const double small = state.counters["peak_MiB_100k"] = peak_mebibytes();
        verify_stub("sonic1", "object_fall", 10'000'000);
        state.counters["peak_MiB_10M"] = peak_mebibytes();
        state.counters["ratio"] = peak_mebibytes() / small;
    }
}

}  // namespace

void add_verify_benchmarks() {
    // First, because a process's peak never falls.
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it.
    benchmark::RegisterBenchmark("object_fall/memory", memory_growth)->Iterations(1)->Unit(benchmark::kMillisecond);
    compare("object_fall", {"compared_case", compared_cases("sonic1", "object_fall")},
            {"bare_until", bare_calls(bare_object_fall)});
    compare("apply_gravity", {"compared_case", compared_cases("sm64", "apply_gravity")},
            {"bare_until", bare_calls(bare_apply_gravity)});
    compare_threads("verify", [](unsigned threads) {
        constexpr std::uint64_t cases = 200'000;
        verify_stub("sonic1", "jump", cases, threads);
        return cases;
    });
    compare_threads("test", [](unsigned threads) {
        std::ostringstream unread;
        if (cli::run({"test", "tests/recordings", "--threads", std::to_string(threads)}, unread, unread) != 0) {
            throw std::runtime_error(unread.str());
        }
        return 1;
    });
}

}  // namespace lockstep::benchmarks
