#include <map>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <sys/resource.h>

#include "comparison.hpp"

namespace lockstep::benchmarks {
namespace {

struct Pair {
    std::string subject;
    std::string baseline;
};

std::set<std::string> registered;
std::vector<Pair> pairs;

class RatioReporter final : public benchmark::ConsoleReporter {
public:
    RatioReporter() : ConsoleReporter(OO_None) {}

    void ReportRuns(const std::vector<Run>& runs) override {
        std::vector<Run> measured;
        for (const Run& run : runs) {
            if (run.error_occurred) {
                GetOutputStream() << run.run_name.function_name << " skipped: " << run.error_message << '\n';
                continue;
            }
            measured.push_back(run);
            const auto rate = run.counters.find("items_per_second");
            if (rate != run.counters.end() && (run.aggregate_name.empty() || run.aggregate_name == "median")) {
                rates_[run.run_name.function_name] = rate->second;
            }
        }
        ConsoleReporter::ReportRuns(measured);
    }

    void Finalize() override {
        GetOutputStream()
            << "\nItems a CPU second (where threads are compared, a second), and their ratio to the baseline:\n";
        for (const auto& [subject, baseline] : pairs) {
            if (rates_.contains(subject) && rates_.contains(baseline)) {
                GetOutputStream() << fmt::format("{:<40}{:>12.0f} = {:>8.2f} x {:<40}{:>12.0f}\n", subject,
                                                 rates_[subject], rates_[subject] / rates_[baseline], baseline,
                                                 rates_[baseline]);
            }
        }
    }

private:
    std::map<std::string, double> rates_;
};

std::string add(const std::string& work, const Contender& contender) {
    std::string name = work + '/' + contender.name;
    if (registered.insert(name).second) {
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it.
        benchmark::RegisterBenchmark(name.c_str(), contender.measure)->Unit(benchmark::kMillisecond);
    }
    return name;
}

}  // namespace

double cpu_seconds_with_children() {
    double seconds = 0;
    for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
        rusage usage{};
        getrusage(who, &usage);
        for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
            seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
        }
    }
    return seconds;
}

void compare(const std::string& work, const Contender& subject, const Contender& baseline) {
    pairs.push_back({add(work, subject), add(work, baseline)});
}

}  // namespace lockstep::benchmarks

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 2;
    }
    lockstep::benchmarks::add_collision_benchmarks();
    lockstep::benchmarks::add_verify_benchmarks();
    lockstep::benchmarks::add_frame_benchmarks();
    lockstep::benchmarks::add_whole_mario_benchmarks();
    lockstep::benchmarks::add_scan_benchmarks();
    lockstep::benchmarks::add_whole_sonic_benchmarks();
    lockstep::benchmarks::add_port_benchmarks();
    lockstep::benchmarks::add_search_benchmarks();
    lockstep::benchmarks::RatioReporter reporter;
    benchmark::RunSpecifiedBenchmarks(&reporter);
    benchmark::Shutdown();
}
