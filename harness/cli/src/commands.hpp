// Each command's options, and the function that carries it out. Any of them may throw Error.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "check/leniency.hpp"
#include "formats/output.hpp"
#include "formats/part.hpp"
#include "search/options.hpp"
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

struct VerifyCommand {
    std::vector<std::string> targets;
    std::string original;
    std::string port = "reference";
    std::string world;
    std::optional<std::uint64_t> cases;
    std::uint64_t seed = 1;
    std::string save;
    Part part;
    bool exhaustive = false;
    std::string checkpoint;
};

struct RunCommand {
    std::string scenario;
    std::string side = "reference";
    std::optional<std::string> explain;
};

struct TestCommand {
    std::vector<std::string> paths;
    std::string side = "reference";
    bool each_frame = false;
    bool update = false;
    std::string junit;
};

struct CompareCommand {
    std::string original;
    std::string port;
    std::string game;
    std::vector<std::string> maps;
    std::string frames;
    std::string offset = "0";
    std::string hex;
};

struct ScanCommand {
    std::string subject;
    std::string world;
    bool brute_force = false;
    std::vector<std::string> sweeps;
    Part part;
    std::string confirm;
    std::string save;
};

struct ServeCommand {
    std::string side = "reference";
};

struct ListCommand {
    std::string target;
};

struct DisasmCommand {
    std::string target;
    std::string side = "stub";
    std::uint64_t seed = 1;
};

struct InspectCommand {
    std::string file;
};

struct ImportCommand {
    std::string file;
    std::string level;
    std::optional<double> scale;
    std::string world;
    std::string frames;
    std::vector<std::string> start;
    std::string camera_yaw;
    std::string lag;
    std::optional<std::size_t> row;
    std::string output;
};

struct ExportCommand {
    std::string scenario;
    std::string into;
    std::size_t at = 0;
    std::string camera_yaw;
    std::optional<std::size_t> row;
    std::string output;
};

struct SearchCommand {
    std::string scenario;
    std::optional<std::uint64_t> from;
    search::Options options;
    std::string confirm;
    std::string output;
};

struct PlotCommand {
    std::vector<std::string> scenarios;
    std::vector<std::string> sides;  ///< Each plays every scenario. None means the reference.
    std::vector<std::string> fields;
    std::string frames;
    std::string view;
    std::string output;
};

struct CpuTestCommand {
    std::string file;
};

Status execute(const VerifyCommand& command, const Context& context);
Status execute(const RunCommand& command, const Context& context);
Status execute(const TestCommand& command, const Context& context);
Status execute(const CompareCommand& command, const Context& context);
Status execute(const ScanCommand& command, const Context& context);
Status execute(const ServeCommand& command, const Context& context);
Status execute(const ListCommand& command, const Context& context);
Status execute(const DisasmCommand& command, const Context& context);
Status execute(const InspectCommand& command, const Context& context);
Status execute(const ImportCommand& command, const Context& context);
Status execute(const ExportCommand& command, const Context& context);
Status execute(const SearchCommand& command, const Context& context);
Status execute(const PlotCommand& command, const Context& context);
Status execute(const CpuTestCommand& command, const Context& context);

}  // namespace lockstep::cli
