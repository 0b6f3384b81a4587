#include "check/cpu_test.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>

#include <fmt/ranges.h>

#include "cpu/machine.hpp"
#include "formats/cpu_vectors.hpp"

namespace lockstep {
namespace {

constexpr std::uint64_t misses_listed = 20;

/// A machine whose whole address space is RAM, all zero between cases.
class VectorRunner {
public:
    explicit VectorRunner(cpu::Kind kind)
        : architecture_(cpu::architecture(kind)),
          machine_(cpu::open(kind, std::array{cpu::Region{0, architecture_.address_mask + 1, true}})) {}

    void run(const CpuVector& vector, CpuTestResult& result) {
        const cpu::Stepped stepped = step(vector);
        ++result.cases;
        if (stepped.result.stop == cpu::Stop::refused) {
            if (++result.refused <= misses_listed) {
                result.misses.push_back({vector.name, true, stepped.result.cause});
            }
        } else if (const std::vector<std::string> found = differences(vector, stepped); found.empty()) {
            ++result.exact;
        } else if (++result.wrong <= misses_listed) {
            result.misses.push_back({vector.name, false, fmt::format("{}", fmt::join(found, "; "))});
        }
        machine_->undo_writes();
        for (const auto& [address, value] : vector.before.ram) {
            machine_->load(address, std::array<std::uint8_t, 1>{});
        }
    }

private:
    cpu::Stepped step(const CpuVector& vector) {
        for (const auto& [address, value] : vector.before.ram) {
            machine_->load(address, std::array{value});
        }
        machine_->registers() = vector.before.registers;
        ports_.clear();
        machine_->connect_ports([&](std::uint16_t port) {
            const std::uint8_t value = ports_.size() < vector.ports.size() ? vector.ports[ports_.size()].value : 0xFF;
            return ports_.emplace_back(PortTransfer{port, value, false}).value;
        });
        machine_->watch_ports([&](std::uint16_t port, std::uint8_t value) { ports_.push_back({port, value, true}); });
        return machine_->step(vector.before.pc);
    }

    std::vector<std::string> differences(const CpuVector& vector, const cpu::Stepped& stepped) const {
        if (stepped.result.stop == cpu::Stop::budget && vector.exception == 0) {
            return state_differences(vector, stepped);
        }
        if (stepped.result.stop == cpu::Stop::trap && stepped.result.vector == vector.exception) {
            return {};
        }
        return {fmt::format("expected {}, got {}",
                            vector.exception == 0 ? "no exception" : fmt::format("exception {}", vector.exception),
                            stepped.result.cause.empty() ? "none" : stepped.result.cause)};
    }

    std::vector<std::string> state_differences(const CpuVector& vector, const cpu::Stepped& stepped) const {
        std::vector<std::string> found;
        const auto compare = [&](std::string_view what, std::int64_t expected, std::int64_t got) {
            if (expected != got) {
                found.push_back(fmt::format("{}: expected 0x{:X}, got 0x{:X}", what, expected, got));
            }
        };
        for (std::size_t i = 0; i < architecture_.registers.size(); ++i) {
            const std::string_view name = architecture_.registers[i].name;
            if (name != "wz" && name != "q") {  // Inputs only.
                compare(name, vector.after.registers.at(i), machine_->registers().at(i));
            }
        }
        compare("pc", vector.after.pc, stepped.next);
        compare("T-states", vector.t_states, stepped.t_states);

        // Bytes that the case does not list must be as they were.
        std::map<cpu::Address, std::uint8_t> ram = vector.after.ram;
        for (const cpu::WrittenByte& written : machine_->written()) {
            ram.try_emplace(written.address, written.before);
        }
        for (const auto& [address, value] : ram) {
            compare(fmt::format("the byte at 0x{:X}", address), value, machine_->memory().read<std::uint8_t>(address));
        }
        if (ports_ != vector.ports) {
            found.emplace_back("the port traffic differs");
        }
        return found;
    }

    const cpu::Architecture& architecture_;
    std::unique_ptr<cpu::Machine> machine_;
    std::vector<PortTransfer> ports_;
};

}  // namespace

CpuTestResult run_cpu_vectors(const std::filesystem::path& path) {
    CpuTestResult result;
    std::map<cpu::Kind, VectorRunner> runners;
    read_cpu_vectors(path, [&](const CpuVector& vector) {
        runners.try_emplace(vector.cpu, vector.cpu).first->second.run(vector, result);
    });
    return result;
}

}  // namespace lockstep
