// A speed is reported as a ratio to a baseline that was measured in the same run.
#pragma once

#include <functional>
#include <string>

#include <benchmark/benchmark.h>

namespace lockstep::benchmarks {

/// It sets the items that it processed, or skips with a reason.
using Measure = std::function<void(benchmark::State&)>;

struct Contender {
    std::string name;
    Measure measure;
};

/// Registers WORK/NAME for each that is not yet registered. The summary gives the subject's items a second over the
/// baseline's.
void compare(const std::string& work, const Contender& subject, const Contender& baseline);

/// A port or a core runs in a child process, which Google Benchmark's clock leaves out. It counts once it has ended.
double cpu_seconds_with_children();

void add_collision_benchmarks();
void add_verify_benchmarks();
void add_frame_benchmarks();
void add_whole_mario_benchmarks();
void add_scan_benchmarks();
void add_whole_sonic_benchmarks();
void add_port_benchmarks();
void add_search_benchmarks();

}  // namespace lockstep::benchmarks
