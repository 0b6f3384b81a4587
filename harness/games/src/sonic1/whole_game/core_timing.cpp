// Timing from the user's libretro core, which plays each frame just before we do.
#include <algorithm>

#include "formats/file.hpp"
#include "sides/digest.hpp"
#include "sides/libretro_core.hpp"
#include "sonic1/whole_game/timing.hpp"

namespace lockstep::games::sonic1 {
namespace {

/// What must be the same on both machines whenever the game waits. Sound and drawing depend on time, and so need not
/// be.
constexpr auto deciding_ram = std::to_array<Extent>({
    {ram::game_mode, 1},
    {ram::pad_held, 2},
    {ram::objects, ram::object_count* ram::object_size},
    {ram::level_frames, 2},
    {ram::zone, 3},
    {ram::rings, 2},
});

class CoreTiming final : public Timing {
public:
    CoreTiming(std::string file, const Program& program)
        : name_(std::move(file)),
          digest_(digest_of(bytes_of(read_file(name_)), Digest::sha256)),
          core_(name_, program.cartridge->bytes) {}

    Tick begin(std::size_t frame, u8 buttons, bool /*own*/, RunningGame& game) override {
        // A core does not say whether the pad was read, but the game then rewrites this byte, which it never uses. So
        // does the clearing of RAM at power-on, when the count is still 0. No other byte may be marked: even the unused
        // one that follows is read by a stray pointer, and changes the lag.
        constexpr u8 marked = 0xFF;
        u8& mark = core_ram({ram::second_pad_pressed, 1})[0];
        mark = marked;
        core_.run(std::array{movies::Pad{buttons}});
        const u32 count = game.console().memory().decode(core_ram({ram::vblank_count, 4}));
        const bool lag = mark == marked || count == 0;
        if (const std::string fault = check_.admit(lag, count, game); !fault.empty()) {
            fail_out_of_step(name_, frame, fault);
        }
        return {lag, count};
    }

    void end(std::size_t frame, bool /*own*/, const RunningGame& game) override {
        if (!check_.has_polled() || core_ram({ram::vblank_routine, 1})[0] == 0) {
            return;  // It is still at work.
        }
        for (const Extent extent : deciding_ram) {
            const auto theirs = core_ram(extent);
            const auto ours = game.console().ram().subspan(extent.at - ram::start, extent.size);
            if (!std::equal(theirs.begin(), theirs.end(), ours.begin())) {
                const auto [its, our] = std::ranges::mismatch(theirs, ours);
                fail_out_of_step(name_, frame,
                                 fmt::format("its RAM has 0x{:02X} at 0x{:06X}, where ours has 0x{:02X}", *its,
                                             extent.at + (its - theirs.begin()), *our));
            }
        }
    }

    std::vector<std::string> warnings() const override {
        return {fmt::format("the lag is that of {}. The movie plays as it was made only if its emulator lagged alike",
                            in_quotes(core_.title()))};
    }

    std::string origin() const override { return "core " + digest_; }

    void save(std::string& snapshot) const override {
        check_.save(snapshot);
        snapshot += core_.save();
    }

    void restore(std::string_view& snapshot) override {
        check_.restore(snapshot);
        core_.restore(std::exchange(snapshot, {}));
    }

private:
    std::span<u8> core_ram(Extent extent) { return core_.ram().subspan(extent.at - ram::start, extent.size); }

    std::string name_;
    std::string digest_;
    mutable LibretroCore core_;
    TickCheck check_;
};

}  // namespace

std::unique_ptr<Timing> core_timing(const std::string& file, const Program& program) {
    return std::make_unique<CoreTiming>(file, program);
}

}  // namespace lockstep::games::sonic1
