// Plays an .rzx. Its frames are the screen's; a pass of the game's main loop spans three or four of them.
#include "sides/whole_game.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "formats/movies/rzx.hpp"
#include "games/games.hpp"
#include "manic_miner/machine/binding.hpp"
#include "manic_miner/whole_game/live_cavern.hpp"
#include "manic_miner/whole_game/program.hpp"
#include "manic_miner/whole_game/spectrum.hpp"
#include "model/words.hpp"

namespace lockstep::games::manic_miner {
namespace {

namespace rzx = movies::rzx;

/// For a frame that is not the recording's. A fiftieth of a second holds about so many.
constexpr u32 fetches_a_frame = 8000;

/// The screen and the system's variables lie below this, and play reads neither.
constexpr cpu::Address first_used = at::working_attributes;

/// The latest pass of the main loop.
struct Pass {
    u32 ended_so_far = 0;
    u16 buttons = 0;  ///< Those that it has read as held, as in Input.
    u8 is_under_way = 0;
    port::Outcome outcome = port::Outcome::alive;
    std::array<u8, address_space> before{};
};

struct SavedSpectrum {
    Spectrum::Processor processor;
    Pass pass;
    std::array<u8, address_space> memory;
};
static_assert(std::has_unique_object_representations_v<SavedSpectrum>);

void require_same_code(const Program& program, ConstRam ram) {
    std::vector<cpu::Address> changed;
    for (const Extent& code : program.code) {
        for (cpu::Address address = code.at; code.contains(address); ++address) {
            const auto holds_it = [&](const Extent& extent) { return extent.contains(address); };
            if (ram[address] != program.memory[address] && std::ranges::none_of(changed_by_play, holds_it)) {
                changed.push_back(address);
            }
        }
    }
    if (changed.empty()) {
        return;
    }
    constexpr std::size_t most_pokes = 200;
    const std::string where = changed.size() > most_pokes
                                  ? ""
                                  : fmt::format(
                                        ". Their code differs in {}, first at {}; to play the recording's own "
                                        "code, give the recording itself after rom:",
                                        counted(changed.size(), "byte"), changed.front());
    throw Error(
        fmt::format("its snapshot holds {}, but the original is {}{}", name_program(ram), program.title, where));
}

std::vector<std::size_t> caverns_that_differ(ConstRam one, ConstRam other) {
    // Willy's sprite lands here when he hangs off the bottom of the screen.
    constexpr Extent drawn_over{52419, 30};
    std::vector<std::size_t> numbers;
    for (cpu::Address address = at::caverns; address < address_space; ++address) {
        const std::size_t number = (address - at::caverns) / cavern_size;
        if (one[address] != other[address] && !drawn_over.contains(address) &&
            (numbers.empty() || numbers.back() != number)) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

std::vector<cpu::Address> landmarks_of(const Program& program) {
    const MainLoop& loop = program.loop;
    std::vector addresses{loop.begin, loop.alive, loop.dead, loop.exited, loop.quit};
    std::ranges::transform(program.key_readings, std::back_inserter(addresses), &KeyReading::after);
    return addresses;
}

class SpectrumGame final : public WholeGame {
public:
    SpectrumGame(std::shared_ptr<const Program> program, const MovieSource& source)
        : program_(std::move(program)),
          path_(source.path),
          spectrum_(ConstRam(program_->memory), landmarks_of(*program_), [this](cpu::Address pc) { arrive(pc); }) {
        if (source.movie) {
            recording_ = source.movie->recording;
            start_recording();
        } else {
            demo_ = program_->demos.at(source.demo);
            spectrum_.set_processor({.pc = program_->entry});
            begin_anew();
        }
    }

    std::size_t length() const override { return recording_ ? recording_->frames.size() : demo_.size(); }
    std::vector<std::string> warnings() const override { return warnings_; }

    Outcome step(std::size_t frame, const movies::Pad* pad, std::optional<PlayerUpdate>* update) override try {
        update_ = update;
        if (update != nullptr) {
            update->reset();
        }
        const bool is_recorded = recording_ && pad == nullptr;
        if (frame != 0) {
            if (const rzx::Snapshot* const snapshot = is_recorded ? recording_->snapshot_before(frame) : nullptr) {
                load(*snapshot);
            }
            // After the snapshot, since emulators take one on either side of the interrupt.
            spectrum_.interrupt();
        }
        if (is_recorded) {
            replay(recording_->frames.at(frame));
        } else {
            hold(buttons_of({.buttons = pad != nullptr ? pad->buttons : u32{demo_.at(frame)}}));
        }
        return {};
    } catch (const Error& error) {
        throw Error(fmt::format("{}: frame {}: {}", path_, frame, error.what()));
    }

    std::vector<std::size_t> columns() const override {
        return game_.fields.slots_where(
            [&](std::size_t slot) { return game_.fields.owner_of(slot).role != Role::hidden; });
    }

    const Fields& extras() const override {
        static const Fields fields = [] {
            Fields all;
            all.add({.name = "cavern", .about = "its number"});
            all.add({.name = "lives", .about = "spare ones"});
            all.add({.name = "demo", .about = "the game is showing its caverns without Willy"});
            all.add({.name = "passes", .about = "of the main loop that have ended", .type = Type::u32});
            return all;
        }();
        return fields;
    }

    void read(std::span<Value> state, std::span<Value> extras) const override {
        const ConstRam ram = spectrum_.ram();
        cavern_.follow(pass_.before);
        read_fields(ram, pass_.outcome, state);
        std::ranges::copy(std::array<Value, 4>{ram[at::cavern_number], ram[at::lives], ram[at::demo] != 0 ? 1 : 0,
                                               pass_.ended_so_far},
                          extras.begin());
    }

    const cpu::Memory& memory() const override { return spectrum_.memory(); }

    std::optional<Variable> variable(std::string_view symbol) const override {
        const auto label = program_->labels.find(symbol);
        return label == program_->labels.end() ? std::nullopt : std::optional(Variable{label->second, {}});
    }

    std::string save() const override {
        const auto saved = std::make_unique<SavedSpectrum>(SavedSpectrum{spectrum_.processor(), pass_});
        std::ranges::copy(spectrum_.ram(), saved->memory.begin());
        return {reinterpret_cast<const char*>(saved.get()), sizeof(SavedSpectrum)};
    }

    void restore(std::string_view snapshot) override {
        if (snapshot.size() != sizeof(SavedSpectrum)) {
            throw Error("not a saved game of this program");
        }
        const auto saved = std::make_unique<SavedSpectrum>();
        std::ranges::copy(snapshot, reinterpret_cast<char*>(saved.get()));
        spectrum_.set_processor(saved->processor);
        pass_ = saved->pass;
        std::ranges::copy(saved->memory, spectrum_.ram().begin());
    }

    std::string origin() const override { return recording_ ? recording_->snapshot_before(0)->block : ""; }

    std::string input_bytes(std::size_t frame) const override {
        if (!recording_) {
            return fmt::format("{};", demo_.at(frame));
        }
        const rzx::Frame& recorded = recording_->frames.at(frame);
        const rzx::Snapshot* const snapshot = recording_->snapshot_before(frame);
        const std::string_view block = snapshot != nullptr ? snapshot->block : std::string_view();
        return fmt::format("{},{},{};", recorded.fetches, recorded.read_count, block.size())
            .append(recording_->reads_of(recorded))
            .append(block);
    }

    std::size_t snapshot_interval() const override { return 2000; }

private:
    void start_recording() try {
        const rzx::Snapshot* const snapshot = recording_->snapshot_before(0);
        if (snapshot == nullptr) {
            throw Error("the recording does not begin with a snapshot, so it does not say where play starts");
        }
        load(*snapshot);
        if (const auto changed = caverns_that_differ(spectrum_.ram(), ConstRam(program_->memory)); !changed.empty()) {
            warnings_.push_back(
                fmt::format("{} of the recording's snapshot and of the original differ; the recording's "
                            "own are played",
                            listed(changed, "cavern")));
        }
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", path_, error.what()));
    }

    void load(const rzx::Snapshot& snapshot) {
        if (snapshot.is_external()) {
            throw Error("the recording only names its snapshot, and does not hold it");
        }
        const SpectrumFile file = read_recorded_snapshot(snapshot);
        const ConstRam ram(file.memory);
        require_same_code(*program_, ram);
        // Most are taken as the recording goes, to roll back to, and change nothing.
        const bool goes_on = snapshot.frame != 0 && file.pc == spectrum_.processor().pc &&
                             std::ranges::equal(ram.subspan(first_used), spectrum_.ram().subspan(first_used));
        spectrum_.load(file);
        if (!goes_on) {
            begin_anew();
        }
    }

    /// A pass that was under way has no known start, and is not reported.
    void begin_anew() {
        begin_pass();
        pass_.is_under_way = spectrum_.processor().pc == program_->loop.begin ? 1 : 0;
    }

    void replay(const rzx::Frame& frame) {
        const std::string_view reads = recording_->reads_of(frame);
        std::size_t made = 0;
        spectrum_.run(frame.fetches, [&](u16 /*port*/) {
            return ++made <= reads.size() ? static_cast<u8>(reads[made - 1]) : u8{0xFF};
        });
        if (made != reads.size()) {
            throw Error(fmt::format("the recording is out of step: it has {}, but the game made {}",
                                    counted(reads.size(), "reading") + " of a port", grouped(made)));
        }
    }

    void hold(port::Buttons held) {
        spectrum_.run(fetches_a_frame,
                      [&](u16 port) { return port_reading(port, held, spectrum_.ram()[at::has_joystick] != 0); });
    }

    void arrive(cpu::Address pc) {
        const MainLoop& loop = program_->loop;
        if (pc == loop.begin) {
            begin_pass();
        } else if (pass_.is_under_way == 0) {
            return;
        } else if (pc == loop.alive || pc == loop.quit) {
            end_pass(port::Outcome::alive, pc == loop.quit);
        } else if (pc == loop.dead || pc == loop.exited) {
            end_pass(pc == loop.dead ? port::Outcome::dead : port::Outcome::exited, false);
        } else if (const auto reading = std::ranges::find(program_->key_readings, pc, &KeyReading::after);
                   reading != program_->key_readings.end()) {
            const u32 held = spectrum_.register_named(reading->in_register) ^ reading->at_rest;
            const auto button = [&](u8 bits, u32 bit) { return (held & bits) != 0 ? bit : 0U; };
            pass_.buttons |= wrap<u16>(button(reading->left, 1) | button(reading->right, 2) | button(reading->jump, 4));
        }
    }

    void begin_pass() {
        pass_.buttons = 0;
        pass_.is_under_way = 1;
        pass_.outcome = port::Outcome::alive;
        std::ranges::copy(spectrum_.ram(), pass_.before.begin());
    }

    void end_pass(port::Outcome outcome, bool has_quit) {
        pass_.is_under_way = 0;
        pass_.outcome = outcome;
        ++pass_.ended_so_far;
        if (update_ == nullptr) {
            return;
        }
        if (update_->has_value()) {
            throw Error("two passes of the main loop end in it, as on no real Spectrum, and only one can be compared");
        }
        cavern_.follow(pass_.before);
        PlayerUpdate& update =
            update_->emplace(PlayerUpdate{.level = cavern_.world().level,
                                          .world = cavern_.world(),
                                          .before = Values(game_.fields.slots()),
                                          .input = {.buttons = pass_.buttons},
                                          .after = {{exit_for(outcome)}, Values(game_.fields.slots())},
                                          .unmodelled = why_not_comparable()});
        read_fields(pass_.before, port::Outcome::alive, update.before);
        read_fields(spectrum_.ram(), outcome, update.after.state);
        update.comparable = update.unmodelled.empty();
        if (update.comparable && !willy_is_in_scope(spectrum_.ram())) {
            update.unmodelled = "willy_off_the_screen";
        } else if (update.comparable && has_quit) {
            update.unmodelled = "quit";  // The keys are tested before his death is.
        }
    }

    std::string_view why_not_comparable() const {
        if (pass_.before[at::demo] != 0) {
            return "demo";
        }
        if (!cavern_.is_modelled()) {
            return "cavern_not_modelled";
        }
        return willy_is_in_scope(pass_.before) ? "" : "willy_off_the_screen";
    }

    void read_fields(ConstRam ram, port::Outcome outcome, std::span<Value> values) const {
        port::State state = cavern_.state_in(ram);
        state.outcome = outcome;
        get_all(frame_->members, std::as_bytes(std::span(&state, 1)).data(), cavern_.world(), values);
    }

    const Game& game_ = find_game("manic-miner");
    std::shared_ptr<const CoreFrame> frame_ = core_frame(game_);
    std::shared_ptr<const Program> program_;
    std::string path_;
    std::shared_ptr<const rzx::Recording> recording_;
    std::vector<u8> demo_;
    std::vector<std::string> warnings_;

    Spectrum spectrum_;
    Pass pass_;
    mutable LiveCavern cavern_;
    std::optional<PlayerUpdate>* update_ = nullptr;  ///< Of the frame that is being played.
};

class SpectrumProgram final : public WholeProgram {
public:
    explicit SpectrumProgram(Program program) : program_(std::make_shared<const Program>(std::move(program))) {}

    std::unique_ptr<WholeGame> open(const MovieSource& source) const override {
        if (!source.lag.empty() || !source.core.empty()) {
            throw Error(fmt::format("{}: {} does not apply to the Spectrum, whose recordings keep their own time",
                                    source.path, source.lag.empty() ? "--core" : "--lag"));
        }
        if (source.movie && !source.movie->recording) {
            throw Error(fmt::format("{}: a {} movie for the {}, but {} plays only a .rzx for the ZX Spectrum",
                                    source.path, extension_of(source.movie->format), source.movie->platform,
                                    program_->title));
        }
        if (!source.movie && !program_->demos.contains(source.demo)) {
            throw Error(fmt::format("{}: {} has no such demo", source.path, program_->title));
        }
        return std::make_unique<SpectrumGame>(program_, source);
    }

    std::vector<std::string> demos() const override {
        std::vector<std::string> names;
        names.reserve(program_->demos.size());
        for (const auto& [name, frames] : program_->demos) {
            names.push_back(name);
        }
        return names;
    }

    std::span<const u8> image() const override { return program_->memory; }

private:
    std::shared_ptr<const Program> program_;
};

}  // namespace

std::shared_ptr<const WholeProgram> playable(Program program) {
    return std::make_shared<const SpectrumProgram>(std::move(program));
}

}  // namespace lockstep::games::manic_miner
