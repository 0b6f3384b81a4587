#include "program.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "memory_map.hpp"
#include "model/error.hpp"

namespace lockstep::games::sm64 {

std::optional<cpu::Address> Symbols::find(std::string_view name) const {
    const auto found = addresses_.find(name);
    return found == addresses_.end() ? std::nullopt : std::optional(found->second);
}

cpu::Address Symbols::at(std::string_view name) const {
    if (const auto address = find(name)) {
        return *address;
    }
    throw Error(fmt::format("a build of Super Mario 64 without the symbol {}", name));
}

void Program::add_code(cpu::Address at, std::span<const std::uint8_t> bytes) {
    if (!bytes.empty()) {
        regions.push_back({at, static_cast<std::uint32_t>(bytes.size()), false});
        contents.push_back({at, {bytes.begin(), bytes.end()}});
    }
}

void Program::add_data(cpu::Address at, std::span<const std::uint8_t> bytes) {
    if (!bytes.empty()) {
        add_code(at, bytes);
        regions.back().writable = true;
    }
}

void Program::add_zeroes(Extent extent) {
    regions.push_back({extent.at, extent.size, true});
    zeroed.push_back(extent);
}

bool Program::holds(Extent extent) const {
    return std::ranges::any_of(regions, [&](const cpu::Region& region) {
        return extent.at >= region.at && std::uint64_t{extent.at} - region.at + extent.size <= region.size;
    });
}

std::span<const std::uint8_t> Program::bytes_at(cpu::Address address, std::size_t size) const {
    for (const Contents& part : contents) {
        if (address >= part.at && address - part.at + size <= part.bytes.size()) {
            return std::span(part.bytes).subspan(address - part.at, size);
        }
    }
    return {};
}

void Program::add_animations(std::span<const std::uint8_t> bytes) {
    // A count, a spare word, then the offset and size of each animation.
    constexpr std::size_t least_count = port::animation_count;
    constexpr std::size_t header_size = 0x18;
    bytes = bytes.first(std::min<std::size_t>(bytes.size(), workspace::animation_table.size));
    const std::size_t count = bytes.size() < 8 ? 0 : word_at(bytes, 0);
    std::size_t end = 8 + 8 * count;
    if (count < least_count || end > bytes.size()) {
        throw Error(fmt::format("Mario's table of {} animations is not where it should be", least_count));
    }
    for (std::size_t id = 0; id < count; ++id) {
        const std::size_t offset = word_at(bytes, 8 + 8 * id);
        end = std::max(end, offset + std::max<std::size_t>(word_at(bytes, 12 + 8 * id), header_size));
        if (end > bytes.size() || offset % 4 != 0) {
            throw Error(fmt::format("Mario's animation {} is cut off or misplaced", id));
        }
    }
    animations.assign(bytes.begin(), bytes.begin() + static_cast<std::ptrdiff_t>(end));
}

std::uint32_t word_at(std::span<const std::uint8_t> bytes, std::size_t offset) {
    std::uint32_t word = 0;
    for (const std::uint8_t byte : bytes.subspan(offset, 4)) {
        word = word << 8U | byte;
    }
    return word;
}

}  // namespace lockstep::games::sm64
