#include "bound_machine.hpp"

#include <algorithm>
#include <cstring>

#include "model/error.hpp"
#include "model/random.hpp"

namespace lockstep {
namespace {

void fill_with_noise(std::span<std::uint8_t> bytes, Random random) {
    while (!bytes.empty()) {
        const std::uint64_t noise = random.next();
        const std::size_t size = std::min(bytes.size(), sizeof noise);
        std::memcpy(bytes.data(), &noise, size);
        bytes = bytes.subspan(size);
    }
}

/// Where something of `size` bytes at `at` meets a region, as an offset into each.
struct Overlap {
    std::size_t in_region;
    std::size_t in_other;
    std::size_t size;
};

Overlap overlap(const cpu::Region& region, cpu::Address at, std::size_t size, cpu::Address mask) {
    const std::size_t region_start = region.at & mask;
    const std::size_t other_start = at & mask;
    const std::size_t start = std::max(region_start, other_start);
    const std::size_t end = std::min(region_start + region.size, other_start + size);
    return start < end ? Overlap{start - region_start, start - other_start, end - start} : Overlap{};
}

}  // namespace

std::unique_ptr<cpu::Machine> open_machine(const Binding& binding) {
    auto machine = cpu::open(binding.cpu, binding.regions);
    for (const Contents& contents : binding.contents) {
        for (const cpu::Region& region : binding.regions) {
            const Overlap part =
                overlap(region, contents.at, contents.bytes.size(), machine->architecture().address_mask);
            if (part.size != 0) {
                machine->load(region.at + static_cast<cpu::Address>(part.in_region),
                              std::span(contents.bytes).subspan(part.in_other, part.size));
            }
        }
    }
    return machine;
}

void power_on(const Binding& binding, Console& console, std::optional<std::uint64_t> noise_seed) {
    const cpu::Architecture& architecture = console.machine.architecture();
    for (const cpu::Region& region : binding.regions) {
        if (!region.writable) {
            continue;
        }
        const std::span<std::uint8_t> bytes = console.memory().bytes(region.at, region.size);
        if (noise_seed && !is_flat(*noise_seed)) {
            fill_with_noise(bytes, Random(Random::derive(*noise_seed, region.at)));
        } else {
            std::ranges::fill(bytes, static_cast<std::uint8_t>(noise_seed.value_or(all_zeros)));
        }
        for (const Extent& zeroed : binding.zeroed) {
            const Overlap part = overlap(region, zeroed.at, zeroed.size, architecture.address_mask);
            std::ranges::fill(bytes.subspan(part.in_region, part.size), 0);
        }
        // Code comes back as it was loaded, so the CPU may keep what it knows of it.
        for (const Contents& contents : binding.contents) {
            const Overlap part = overlap(region, contents.at, contents.bytes.size(), architecture.address_mask);
            std::copy_n(contents.bytes.data() + part.in_other, part.size, bytes.data() + part.in_region);
        }
    }
    console.kept.reset();
    console.machine.registers() = initial_registers(architecture);
    if (binding.lay_world) {
        binding.lay_world(console);
    }
    console.machine.forget_coverage();
}

cpu::Registers initial_registers(const cpu::Architecture& architecture) {
    cpu::Registers registers{};
    std::ranges::transform(architecture.registers, registers.begin(), &cpu::Register::initial);
    return registers;
}

cpu::RegisterPart named_register(const cpu::Architecture& architecture, std::string_view name) {
    if (const auto part = architecture.find_register(name)) {
        return *part;
    }
    throw Error(unknown_name("register", name, names_of(architecture.parts)));
}

cpu::RegisterPart named_flag(const cpu::Architecture& architecture, std::string_view name) {
    if (const auto part = architecture.find_flag(name)) {
        return *part;
    }
    throw Error(unknown_name("flag", name, names_of(architecture.flags)));
}

}  // namespace lockstep
