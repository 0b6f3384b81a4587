// Each command is a function that declares its options, has them parsed, calls the layers below, and prints.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <ostream>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "check/leniency.hpp"
#include "formats/output.hpp"
#include "option.hpp"
#include "sides/sides.hpp"

namespace lockstep::cli {

enum class Status { done = 0, differed = 1, could_not_run = 2, stopped_early = 3, untestable = 125 };

/// Where a command writes, and the options that several share.
struct Context {
    std::ostream& out;
    std::ostream& err;
    Outputs& outputs;
    bool json = false;
    unsigned threads = std::max(std::thread::hardware_concurrency(), 1U);
    std::uint64_t budget = cpu::default_budget;
    std::chrono::seconds deadline = default_deadline;
    Leniency leniency;
    std::string report;  ///< The HTML page to write, if any.
    /// Reads the command line into these options and the shared ones. It throws for a mistake, and for --help.
    std::function<void(std::vector<Option> own, const std::vector<Shared>& shared)> parse;

    void say(std::string_view message) const;
    /// Says each, or the first few of many.
    void complain(std::span<const std::string> messages) const;
    void warn(std::span<const std::string> warnings) const;
    /// Passes on its warnings.
    std::unique_ptr<SideChoice> side(const std::string& name) const;

    /// Reserves the place of --report, if it is given. The command has read its inputs by now, where it can.
    void reserve_report() const;
    /// The verdict is out by now, and stands whatever becomes of the page: a failure is only a warning.
    void write_report(const std::function<std::string()>& make_page) const;
};

Status verify_command(const Context& context);
Status run_command(const Context& context);
Status test_command(const Context& context);
Status compare_command(const Context& context);
Status search_command(const Context& context);
Status serve_command(const Context& context);
Status scan_command(const Context& context);
Status plot_command(const Context& context);
Status list_command(const Context& context);
Status disasm_command(const Context& context);
Status inspect_command(const Context& context);
Status import_command(const Context& context);
Status export_command(const Context& context);
Status cpu_test_command(const Context& context);

}  // namespace lockstep::cli
