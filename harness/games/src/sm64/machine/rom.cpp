#include "sm64/game.hpp"
#include "sm64/machine/binding.hpp"
#include "sm64/machine/us_release.hpp"
#include "stubs/image.hpp"

namespace lockstep::games::sm64 {

Program stub_program() {
    const stubs::Image& image = stubs::sm64();
    Program program{.symbols = us_globals()};
    program.add_code(image.origin, image.bytes);
    for (const Extent globals : {Extent{0x8032D000, 0x1000}, Extent{0x8033B000, 0x1000}, Extent{0x80361000, 0x1000},
                                 Extent{0x8038B000, 0x4000}}) {
        program.add_zeroes(globals);
    }
    for (const stubs::Symbol& label : image.labels) {
        program.labels.emplace(label.address, label.name);
        program.symbols.add(label.name, label.address);
    }
    program.symbols.add("load_area_terrain", image.address_of("load_terrain"));
    program.symbols.add("load_object_collision_model", image.address_of("load_object"));
    program.symbols.add("obj_build_transform_from_pos_and_angle", image.address_of("load_object"));
    program.symbols.add("perform_air_quarter_step", image.address_of("air_quarter_step"));
    program.symbols.add("perform_air_step", image.address_of("air_step"));
    return program;
}

std::optional<Rom> recognise(std::span<const std::uint8_t> bytes) {
    std::optional<Release> release = read_cartridge(bytes);
    if (!release) {
        release = read_decompilation(bytes);
    }
    if (!release) {
        return std::nullopt;
    }
    Rom rom = std::move(release->rom);
    rom.title = "Super Mario 64 (US)";
    rom.facts.insert(rom.facts.begin(), {"revision", "US"});
    rom.binding = std::make_shared<const Binding>(bind(std::move(release->program)));
    self_test(rom);
    return rom;
}

std::shared_ptr<const Binding> stub_binding() {
    return std::make_shared<const Binding>(bind(stub_program()));
}

}  // namespace lockstep::games::sm64
