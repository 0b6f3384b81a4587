#include "report/progress_bar.hpp"

#include <algorithm>
#include <iostream>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "report/text.hpp"

namespace lockstep::report {
namespace {

constexpr std::chrono::milliseconds first_delay(500);
constexpr std::chrono::milliseconds interval(100);
constexpr std::string_view wipe_rest_of_line = "\x1B[K";

std::string rounded(double rate) {
    if (rate >= 1e9) {
        return fmt::format("{:.1f}G", rate / 1e9);
    }
    if (rate >= 1e6) {
        return fmt::format("{:.1f}M", rate / 1e6);
    }
    return rate >= 1e3 ? fmt::format("{:.1f}k", rate / 1e3) : fmt::format("{:.1f}", rate);
}

/// A line that reaches the last column may wrap, and then cannot be drawn over.
std::size_t usable_width() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col - 1U : 79;
}

}  // namespace

ProgressBar::ProgressBar(std::ostream& err, std::string unit)
    : err_(err),
      unit_(std::move(unit)),
      on_terminal_(&err == &std::cerr && isatty(STDERR_FILENO) != 0),
      next_drawing_(began_ + first_delay) {}

ProgressBar::~ProgressBar() {
    wipe();
}

void ProgressBar::make_way_for_output() {
    if (static const bool shares_terminal = isatty(STDOUT_FILENO) != 0; shares_terminal) {
        wipe();
    }
}

void ProgressBar::wipe() {
    const std::scoped_lock lock(mutex_);
    if (drawn_) {
        drawn_ = false;
        next_drawing_ = began_;
        err_ << '\r' << wipe_rest_of_line << std::flush;
    }
}

void ProgressBar::update(double fraction, std::uint64_t done, std::string_view best) {
    if (!on_terminal_) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    const Clock::time_point now = Clock::now();
    if (now < next_drawing_) {
        return;
    }
    next_drawing_ = now + interval;
    drawn_ = true;
    const double rate = static_cast<double>(done) / std::chrono::duration<double>(now - began_).count();
    constexpr std::size_t cells = 20;
    const auto percent = static_cast<std::size_t>(100 * (fraction > 0 ? std::min(fraction, 1.0) : 0));
    // [########............]  40%  1.2M frames/s  best: x 512
    const std::string line = fmt::format("[{:.<{}}] {:3}%  {} {}/s  {}", std::string(percent * cells / 100, '#'), cells,
                                         percent, rounded(rate), unit_, printable(best.substr(0, best.find('\n'))));
    err_ << fmt::format("\r{:.{}}{}", line, usable_width(), wipe_rest_of_line) << std::flush;
}

}  // namespace lockstep::report
