// The two whole programs, and which movies each will play.
#include "sonic1/whole_game/program.hpp"

#include <algorithm>

#include "formats/csv.hpp"
#include "games/games.hpp"
#include "sides/digest.hpp"
#include "stubs/image.hpp"

namespace lockstep::games::sonic1 {
namespace {

constexpr Shortcut attract_demo(u8 game_mode, Zone zone) {
    return {.mode = game_mode, .zone = zone, .demo_kind = 1};
}

constexpr Shortcut credits_demo(u16 number) {
    return {.mode = mode::credits, .credits_shown = wrap<u16>(number - 1)};
}

constexpr auto retail_demos = std::to_array<Demo>({
    {"attract-ghz1", attract_demo(mode::demo, green_hill)},
    {"attract-mz1", attract_demo(mode::demo, marble)},
    {"attract-syz1", attract_demo(mode::demo, spring_yard)},
    {"attract-special-stage", attract_demo(mode::special_stage, green_hill)},
    {"credits1-ghz1", credits_demo(1)},
    {"credits2-mz2", credits_demo(2)},
    {"credits3-syz3", credits_demo(3)},
    {"credits4-lz3", credits_demo(4)},
    {"credits5-slz3", credits_demo(5)},
    {"credits6-sbz1", credits_demo(6)},
    {"credits7-sbz2", credits_demo(7)},
    {"credits8-ghz1", credits_demo(8)},
});

constexpr auto stub_demos = std::to_array<Demo>({{"platform", attract_demo(mode::demo, green_hill)}});

/// The hex digits of its MD5 or SHA-1, in lower case. Empty if it has neither.
std::string checksum_of(const movies::Movie& movie) {
    const auto fact = std::ranges::find(movie.facts, "checksum", &Fact::name);
    const std::string text =
        fact == movie.facts.end() ? "" : column_name(fact->value.substr(fact->value.find(':') + 1));
    return text.size() == revisions[0].md5.size() || text.size() == revisions[0].sha1.size() ? text : "";
}

/// What the movie was made for, in words, if that is seen not to be the program.
std::string other_release(const Program& program, const movies::Movie& movie) {
    const std::string checksum = program.revision == nullptr ? "" : checksum_of(movie);
    if (!checksum.empty()) {
        const auto* known = std::ranges::find_if(
            revisions, [&](const Revision& each) { return checksum == each.md5 || checksum == each.sha1; });
        if (known != revisions.end()) {
            // People play a movie of the released game on a hack, to see what the hack changes.
            return known == program.revision ? "" : fmt::format("Sonic the Hedgehog {}", known->name);
        }
        const Digest kind = checksum.size() == revisions[0].md5.size() ? Digest::md5 : Digest::sha1;
        return checksum == digest_of(program.cartridge->bytes, kind)
                   ? ""
                   : fmt::format("{}, whose checksum is {}", in_quotes(movie.title), checksum);
    }
    const auto names_another = [&](const Revision& each) {
        return program.revision != nullptr && &each != program.revision &&
               movie.title.find(each.name) != std::string::npos;
    };
    const bool fits =
        movie.title.empty() || (movie.is_of(find_game("sonic1")) && std::ranges::none_of(revisions, names_another));
    return fits ? "" : in_quotes(movie.title);
}

void require_playable(const Program& program, const MovieSource& source, const movies::Movie& movie) {
    if (const std::string other = other_release(program, movie); !other.empty()) {
        throw Error(fmt::format("{}: the movie was made for {}, but the ROM is {}", source.path, other, program.title));
    }
    if (movie.from_savestate) {
        throw Error(source.path + ": the movie starts from a savestate, and Sonic can be played only from power-on");
    }
    if (!source.lag.empty() && !source.core.empty()) {
        throw Error("--lag and --core both give the lag; use one");
    }
    if (source.lag.empty() && source.core.empty() && program.revision != nullptr) {
        throw Error(
            source.path +
            ": the movie does not say which frames lagged, and would fall out of step. Give --lag LOG, with the "
            "columns lag and vblank_count that docs/examples/movies/sonic1-lag.lua writes in BizHawk; or --lag "
            "FOLDER, with an OpenGGF trace; or --core FILE, with your libretro core of Genesis Plus GX");
    }
}

/// A hack may have its player in place and yet have moved these. Each is known by its first word.
void require_landmarks(const Program& program, const Revision& revision) {
    for (const auto& [symbol, opcode] : {std::pair{code::choose_mode, 0x1038}, std::pair{code::wait, 0x4A38},
                                         std::pair{code::run_object, 0x4E91}, std::pair{code::touch, 0x4EB9}}) {
        if (program.cartridge->word_at(symbol.in(revision)) != opcode) {
            throw Error(fmt::format("{} cannot be played whole: {} is not in place", program.title, symbol.name));
        }
    }
}

class SonicProgram final : public WholeProgram {
public:
    explicit SonicProgram(Program program) : program_(std::make_shared<const Program>(std::move(program))) {}

    std::unique_ptr<WholeGame> open(const MovieSource& source) const override {
        if (program_->revision != nullptr) {
            require_landmarks(*program_, *program_->revision);
        }
        if (source.movie) {
            require_playable(*program_, source, *source.movie);
        } else if (std::ranges::count(program_->demos, source.demo, &Demo::name) == 0) {
            throw Error(unknown_name("demo", source.demo, names_of(program_->demos)));
        } else if (!source.lag.empty() || !source.core.empty()) {
            throw Error("a demo is played without lag, so --lag and --core do not apply");
        }
        return open_game(program_, source);
    }

    std::vector<std::string> demos() const override {
        const std::vector<std::string_view> names = names_of(program_->demos);
        return {names.begin(), names.end()};
    }

    std::span<const std::uint8_t> image() const override { return program_->cartridge->bytes; }

private:
    std::shared_ptr<const Program> program_;
};

}  // namespace

std::shared_ptr<const WholeProgram> whole_cartridge(const Rom& rom, std::shared_ptr<const Cartridge> cartridge,
                                                    const Revision& revision, const ShapeTables& tables) {
    return std::make_shared<const SonicProgram>(Program{
        .title = rom.unmodified ? rom.title : "a modified " + rom.title,
        .cartridge = std::move(cartridge),
        .tables = tables,
        .landmarks = {code::choose_mode.in(revision), code::wait.in(revision), code::run_object.in(revision),
                      code::touch.in(revision)},
        .demos = retail_demos,
        .revision = &revision,
    });
}

std::shared_ptr<const WholeProgram> whole_stub() {
    constexpr std::size_t padded_size = 0x10000;
    const stubs::Image& image = stubs::sonic1_whole();
    Cartridge cartridge{{image.bytes.begin(), image.bytes.end()}};
    cartridge.bytes.resize(padded_size);
    return std::make_shared<const SonicProgram>(Program{
        .title = "the stub of Sonic the Hedgehog",
        .cartridge = std::make_shared<const Cartridge>(std::move(cartridge)),
        .tables = {image.address_of("shape_angles"), image.address_of("shape_heights"),
                   image.address_of("shape_widths")},
        .landmarks = {image.address_of("choose_mode"), image.address_of("wait"), image.address_of("run_object"),
                      image.address_of("touch")},
        .demos = stub_demos,
    });
}

}  // namespace lockstep::games::sonic1
