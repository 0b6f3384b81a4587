#include "formats/cpu_vectors.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/json.hpp"
#include "formats/packed_file.hpp"
#include "model/error.hpp"

namespace lockstep {
namespace {

void read_register(const JsonNode& node, cpu::Kind kind, std::string_view name, CpuSnapshot& snapshot) {
    const cpu::RegisterPart part = cpu::architecture(kind).find_register(name).value();
    part.set(snapshot.registers, node.integer<std::uint32_t>(0, part.mask() >> part.shift));
}

CpuSnapshot read_m68000(const JsonNode& node) {
    constexpr cpu::Kind kind = cpu::Kind::m68000;
    CpuSnapshot snapshot;
    for (const char* name :
         {"d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "sr"}) {
        read_register(node[name], kind, name, snapshot);
    }
    const bool supervisor = (node["sr"].integer() & 0x2000) != 0;
    read_register(node[supervisor ? "ssp" : "usp"], kind, "sp", snapshot);
    read_register(node[supervisor ? "usp" : "ssp"], kind, "usp", snapshot);
    snapshot.pc = node["pc"].integer<cpu::Address>() - 4;
    for (const JsonNode& pair : node["ram"].items()) {
        const std::vector<JsonNode> items = pair.items(2);
        const auto address = items[0].integer<cpu::Address>(0, 0xFFFFFE);
        const auto word = items[1].integer<std::uint16_t>();
        snapshot.ram[address] = static_cast<std::uint8_t>(word >> 8U);
        snapshot.ram[address + 1] = static_cast<std::uint8_t>(word);
    }
    return snapshot;
}

CpuSnapshot read_z80(const JsonNode& node) {
    CpuSnapshot snapshot;
    for (const char* name :
         {"a", "f", "b", "c", "d", "e", "h", "l", "i", "r", "ix", "iy", "sp", "im", "iff1", "iff2", "wz", "q"}) {
        read_register(node[name], cpu::Kind::z80, name, snapshot);
    }
    for (const std::string pair : {"af", "bc", "de", "hl"}) {
        read_register(node[pair + "_"], cpu::Kind::z80, pair + "'", snapshot);
    }
    snapshot.pc = node["pc"].integer<std::uint16_t>();
    for (const JsonNode& pair : node["ram"].items()) {
        const std::vector<JsonNode> items = pair.items(2);
        snapshot.ram[items[0].integer<std::uint16_t>()] = items[1].integer<std::uint8_t>();
    }
    return snapshot;
}

std::vector<PortTransfer> read_ports(const std::optional<JsonNode>& node) {
    std::vector<PortTransfer> ports;
    for (const JsonNode& transfer : node ? node->items() : std::vector<JsonNode>{}) {
        const std::vector<JsonNode> items = transfer.items(3);
        if (items[2].text() != "r" && items[2].text() != "w") {
            items[2].fail(unknown_name("direction", items[2].text(), {"r", "w"}));
        }
        ports.push_back({items[0].integer<std::uint16_t>(), items[1].integer<std::uint8_t>(), items[2].text() == "w"});
    }
    return ports;
}

CpuVector read_case(const JsonNode& node) {
    const JsonNode before = node["initial"];
    const std::string name(node["name"].text());
    if (before.find("d0")) {
        return {cpu::Kind::m68000, name, read_m68000(before), read_m68000(node["final"]),
                node["vector"].integer<std::uint8_t>()};
    }
    if (!before.find("ix")) {
        before.fail("expected the registers of a 68000 or a Z80");
    }
    return {cpu::Kind::z80,
            name,
            read_z80(before),
            read_z80(node["final"]),
            0,
            node["tstates"].integer<int>(),
            read_ports(node.find("ports"))};
}

}  // namespace

void read_cpu_vectors(const std::filesystem::path& path, const std::function<void(const CpuVector&)>& visit) {
    const std::string contents = gunzip_if_packed(read_file(path), path.string());
    std::string_view rest = contents;
    bool any = false;
    for (int number = 1; !rest.empty(); ++number) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (line.find_first_not_of(" \t\r") != std::string_view::npos) {
            visit(read_case(JsonDocument(line, fmt::format("{}: line {}", path.string(), number)).root()));
            any = true;
        }
    }
    if (!any) {
        throw Error(fmt::format("{}: there is no case in it", path.string()));
    }
}

}  // namespace lockstep
