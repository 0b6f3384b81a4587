// One line on a terminal that shows how long work is going.
#pragma once

#include <chrono>
#include <cstdint>
#include <iosfwd>
#include <mutex>
#include <string>
#include <string_view>

namespace lockstep::report {

/// Silent unless `err` is std::cerr and that is a terminal, and for work that ends within half a second.
class ProgressBar {
public:
    /// `unit` is what the rate counts, in the plural.
    ProgressBar(std::ostream& err, std::string unit);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    /// Wipes the line.
    ~ProgressBar();

    /// `done` units so far are `fraction` of the work. Any thread may call it, at any rate.
    void update(double fraction, std::uint64_t done, std::string_view best);
    /// Makes way for other output. The next update draws the line again.
    void wipe();
    /// The same, if standard output goes to the terminal too.
    void make_way_for_output();

private:
    using Clock = std::chrono::steady_clock;

    std::ostream& err_;
    std::string unit_;
    bool on_terminal_;
    bool drawn_ = false;
    Clock::time_point began_ = Clock::now();
    Clock::time_point next_drawing_;
    std::mutex mutex_;
};

}  // namespace lockstep::report
