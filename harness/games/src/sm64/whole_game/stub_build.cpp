#include "console.hpp"
#include "stubs/image.hpp"

namespace lockstep::games::sm64 {

std::shared_ptr<const Build> stub_build() {
    const stubs::Image& image = stubs::sm64_whole_game();
    Symbols symbols = us_globals();
    for (const stubs::Symbol& label : image.labels) {
        symbols.add(label.name, label.address);
    }
    symbols.add("_mainSegmentStart", word_at(image.bytes, 8));
    symbols.add("rspF3DBootStart", image.address_of("zeroes_start"));  // Where the code ends.
    symbols.add("__osRunningThread", image.address_of("running_thread"));
    symbols.add("__osContPifRam", image.address_of("pad_replies"));
    symbols.add("_mainSegmentNoloadStart", image.address_of("zeroes_start"));
    symbols.add("_mainSegmentNoloadEnd", image.address_of("zeroes_end"));
    return std::make_shared<const Build>(
        Build{"the stub of Super Mario 64", 'E', {image.bytes.begin(), image.bytes.end()}, std::move(symbols)});
}

}  // namespace lockstep::games::sm64
