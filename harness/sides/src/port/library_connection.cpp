// lockstep's end of the wire to a library's host.
#include <algorithm>
#include <cerrno>
#include <system_error>

#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/json_output.hpp"
#include "formats/state_json.hpp"
#include "port/connection.hpp"
#include "port/host_wire.hpp"
#include "port/message.hpp"
#include "sides/port_failure.hpp"

namespace lockstep::library {
namespace {

/// The host is this very program. It turns into one before `main`, so that any program that has sides can be its own.
[[gnu::constructor]] void be_host_if_started_as_one() {
    if (std::string_view(program_invocation_name) == host_name) {
        be_host();
    }
}

std::size_t longest_answer(const Routine& routine) {
    constexpr std::size_t marks_and_lengths = 32;
    return routine.fields.slots() * (1 + sizeof(Value)) + longest_text + marks_and_lengths;
}

std::size_t room_for_answers(const Game& game) {
    std::size_t room = 2 * mebibyte;
    for (const Routine& routine : game.routines) {
        room = std::max(room, longest_answer(routine));
    }
    return room;
}

/// Where the host puts its answers.
class SharedAnswers : public SharedMemory {
public:
    explicit SharedAnswers(const Game& game) : SharedMemory(sizeof(AnswersSize) + room_for_answers(game)) {}

    std::size_t capacity() const { return bytes().size() - sizeof(AnswersSize); }
    AnswersSize& size() const { return *reinterpret_cast<AnswersSize*>(bytes().data()); }
    std::string_view answers() const {
        return {bytes().data() + sizeof(AnswersSize), std::min(size().load(), capacity())};
    }
};

class LibraryConnection final : public Connection {
public:
    LibraryConnection(std::string name, const std::string& file, const Game& game, std::chrono::seconds deadline)
        : name_(std::move(name)),
          game_(game),
          deadline_(deadline),
          shared_(game),
          process_("/proc/self/exe", {host_name, file}, deadline, shared_.file()) {
        request_.put(Op::hello);
        // Given a bare name, the loader would search the system's folders instead of this one.
        request_.put_list(std::filesystem::absolute(file).string());
        request_.put_list(game.name);
        try {
            exchange();
            take_skip();
            takes_worlds_ = answers_.take<std::uint8_t>() != 0;
            declaration.takes_scenes = answers_.take<std::uint8_t>() != 0 && game.scene_arrays;
            for (Declaration::Names* names : {&declaration.actions, &declaration.groups, &declaration.kinds}) {
                if (answers_.take<std::uint8_t>() != 0) {
                    *names = answers_.take_texts();
                }
            }
            while (!answers_.spent()) {
                routines.emplace_back(answers_.take_text());
            }
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}\n  while it was being loaded for {}", name_, error.what(), game.name));
        }
    }
    LibraryConnection(const LibraryConnection&) = delete;
    LibraryConnection& operator=(const LibraryConnection&) = delete;
    /// The library gets time to close its logs and profiles.
    ~LibraryConnection() override { process_.stop(deadline_); }

    Process& process() override { return process_; }

    void set_world(const Routine& routine, const World& next) override {
        if (!takes_worlds_) {
            return;
        }
        request_.put(Op::world);
        request_.put_list(next.level);
        put_contents(game_.world_arrays ? game_.world_arrays(next) : std::vector<WorldArray>(), next, {});
        std::optional<std::string_view> reason;
        try {
            exchange();
            reason = take_skip();
        } catch (const Error& error) {
            fail(error, routine, next, "while it was taking that world");
        }
        if (reason) {
            throw Skipped(*reason);
        }
    }

    std::size_t call(ReplyShape& shape, std::span<Result> cases) override {
        cases = cases.first(begin_batch(shape, cases.size()));
        for (const Result& one : cases) {
            request_.put(Op::call);
            request_.put_all<Value>(one.state);
        }
        exchange();
        for (Result& one : cases) {
            try {
                take_skip();
                one.outcome = take_result(shape, one.state);
            } catch (const Error& error) {
                fail(error, shape.routine(), world, "state: " + StateWriter(shape.routine().fields)(one.state));
            }
        }
        require_running();
        return cases.size();
    }

    std::size_t play(ReplyShape& shape, std::span<Turn> turns, Values& now) override {
        turns = turns.first(begin_batch(shape, turns.size()));
        std::ranges::for_each(turns, [this](const Turn& turn) { put_turn(turn); });
        exchange();
        bool goes_on = true;  // The host leaves out the same steps.
        for (Turn& turn : turns) {
            try {
                if (goes_on || !turn.input) {
                    take_turn(shape, turn, now);
                }
            } catch (const Error& error) {
                fail(error, shape.routine(), world, describe(turn, now));
            }
            goes_on = turn.played && turn.result.outcome.goes_on();
        }
        require_running();
        return turns.size();
    }

private:
    void put_contents(const std::vector<WorldArray>& arrays, const World& level, const Scene& around) {
        request_.put_texts(kinds_in(game_, level, around));
        request_.put(arrays.size());
        for (const WorldArray& array : arrays) {
            request_.put_list(array.name);
            request_.put_list(array.shape);
            request_.put_list(array.values);
        }
    }

    void put_fields(const Fields& fields) {
        request_.put(fields.size());
        for (const Field& field : fields) {
            request_.put_list(field.name);
            request_.put(field.type);
            request_.put(field.count);
        }
    }

    /// Describes the routine, if the host has another. Returns how many of the cases have room for their answers.
    std::size_t begin_batch(const ReplyShape& shape, std::size_t cases) {
        const Routine& routine = shape.routine();
        if (std::exchange(routine_, &routine) != &routine) {
            exits_ = routine.all_exits();
            request_.put(Op::routine);
            request_.put_list(routine.name);
            request_.put(exits_.size());
            std::ranges::for_each(exits_, [this](std::string_view exit) { request_.put_list(exit); });
            exits_.insert(exits_.begin(), exits::unstated);
            put_fields(routine.fields);
            Fields inputs;
            std::ranges::for_each(game_.buttons, [&](const std::string& button) { inputs.add({.name = button}); });
            std::ranges::for_each(game_.axes, [&](const Field& axis) { inputs.add(axis); });
            put_fields(inputs);
            input_.resize(inputs.slots());
            after_.resize(routine.fields.slots());
            accepted_.reset();
        }
        return std::min(cases, shared_.capacity() / longest_answer(routine));
    }

    void put_turn(const Turn& turn) {
        if (changes_scene(turn)) {
            request_.put(Op::scene);
            put_contents(game_.scene_arrays(world, scene), world, scene);
        }
        if (!turn.input) {
            request_.put(Op::start);
            request_.put_all<Value>(turn.result.state);
            return;
        }
        const std::size_t buttons = game_.buttons.size();
        for (std::size_t slot = 0; slot < input_.size(); ++slot) {
            input_[slot] =
                slot < buttons ? static_cast<Value>(turn.input->holds(slot)) : turn.input->axes[slot - buttons];
        }
        request_.put(Op::step);
        request_.put_all<Value>(input_);
    }

    /// If the host dies, the answers that it has given are still there to be taken.
    void exchange() {
        const std::size_t size = request_.bytes().size();
        shared_.size() = 0;
        process_.send({reinterpret_cast<const char*>(&size), sizeof size});
        process_.send(request_.bytes());
        request_.clear();
        try {
            process_.receive([this] { return shared_.size().load(); });
        } catch (const NoReply& silence) {
            silence_ = silence;
        }
        answers_ = MessageReader(shared_.answers());
    }

    /// Begins an answer, and returns the reason if it is a skip. Throws Error if it is a failure, or is not there.
    std::optional<std::string_view> take_skip() {
        if (silence_ && answers_.spent()) {
            throw Error(describe(*silence_));
        }
        const auto answer = answers_.take<Answer>();
        if (answer != Answer::done && answer != Answer::skipped) {
            throw Error(answers_.take_text());
        }
        return answer == Answer::skipped ? std::optional(answers_.take_text()) : std::nullopt;
    }

    /// Leaves the state in `after_`, and returns a byte for each slot that says whether the library set it.
    std::string_view take_state(Outcome& outcome) {
        const auto exit = answers_.take<std::uint32_t>();
        if (exit >= exits_.size()) {
            MessageReader::garbled();
        }
        outcome.exit = exits_[exit];
        const std::string_view is_set = answers_.take_bytes(after_.size());
        answers_.take_all(std::span(after_));
        if (const std::string_view cause = answers_.take_text(); !cause.empty() && !outcome.completed()) {
            outcome.cause = cause;
        }
        return is_set;
    }

    Outcome take_result(ReplyShape& shape, Values& state) {
        Outcome outcome;
        const std::string_view is_set = take_state(outcome);
        if (outcome.completed()) {
            if (is_set != accepted_) {
                omitted_ = shape.accept(fields_set(is_set));
                accepted_ = is_set;
            }
            outcome.omitted = omitted_;
            state.swap(after_);
        }
        return outcome;
    }

    std::vector<const Field*> fields_set(std::string_view is_set) const {
        return routine_->fields.where([&](const Field& field) {
            const std::string_view elements = is_set.substr(field.slot, field.count);
            const std::size_t missing = elements.find('\0');
            if (missing != std::string_view::npos && elements.find_first_not_of('\0') != std::string_view::npos) {
                throw Error(fmt::format("it sets part of {0}, but not {0}[{1}]", field.name, missing));
            }
            return missing == std::string_view::npos;
        });
    }

    void take_turn(ReplyShape& shape, Turn& turn, Values& now) {
        frame_ = turn.input ? frame_ + 1 : 0;
        if (const auto reason = take_skip()) {
            turn.declined = *reason;
            return;
        }
        if (turn.input) {
            turn.result.outcome = take_result(shape, now);
            if (turn.result.outcome.completed()) {
                turn.result.state = now;
            }
        } else {
            take_state(turn.result.outcome);
            shape.require_loaded_as_given(turn.result.state, after_);
            turn.result.outcome = {};
            now = after_;
        }
        turn.played = true;
    }

    std::string describe(const NoReply& silence) const {
        const bool timed_out = silence.cause == NoReply::Cause::timed_out;
        return describe_host(silence, deadline_) + (timed_out ? "; --timeout allows more" : "");
    }

    std::string describe(const Turn& turn, const Values& now) const {
        if (!turn.input) {
            return "start: " + StateWriter(game_.fields)(turn.result.state);
        }
        // After the first frame, the fields that the library does not report are no longer known.
        const Outcome last{.omitted = frame_ == 1 ? nullptr : omitted_};
        const auto known = game_.fields.where([&](const Field& field) { return last.reports(field.slot); });
        return fmt::format("frame: {}\n  input: {}\n  state before: {}", frame_, json_line(json_of(game_, *turn.input)),
                           StateWriter(known)(now));
    }

    /// It may have been lost with no case to show for it.
    void require_running() {
        if (silence_) {
            fail(Error(describe(*silence_)), *routine_, world, "in one of several cases that it was given together");
        }
    }

    /// Adds the place to the cause. A copy of the library that has failed is not used again.
    [[noreturn]] void fail(const Error& cause, const Routine& routine, const World& where, std::string_view place) {
        process_.stop(deadline_);
        const std::string file = where.path.empty() ? "a generated world" : where.path.string();
        throw PortFailure(fmt::format("{}: {}\n  routine: {}/{}{}\n  {}", name_, cause.what(), game_.name, routine.name,
                                      routine.needs_world ? ", in " + file : "", place),
                          silence_ && silence_->cause == NoReply::Cause::timed_out);
    }

    std::string name_;
    const Game& game_;
    std::chrono::seconds deadline_;
    SharedAnswers shared_;
    Process process_;
    bool takes_worlds_ = false;

    MessageWriter request_;
    MessageReader answers_;
    std::optional<NoReply> silence_;

    const Routine* routine_ = nullptr;
    std::vector<std::string_view> exits_;
    std::optional<std::string> accepted_;  ///< Which slots its results have set.
    const std::vector<std::size_t>* omitted_ = nullptr;
    Values input_;
    Values after_;
    std::size_t frame_ = 0;
};

}  // namespace
}  // namespace lockstep::library

std::unique_ptr<lockstep::Connection> lockstep::connect_to_library(const std::string& name, const std::string& file,
                                                                   const Game& game,
                                                                   std::chrono::seconds deadline) try {
    return std::make_unique<library::LibraryConnection>(name, file, game, deadline);
} catch (const std::system_error& error) {
    throw Error(fmt::format("{}: cannot start a process for it: {}", name, error.code().message()));
}
