// lockstep's end of the protocol that docs/ports.md describes.
#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include <fmt/format.h>

#include "formats/file.hpp"
#include "formats/state_json.hpp"
#include "formats/world_file.hpp"
#include "port/connection.hpp"
#include "port/envelope.hpp"
#include "sides/port_failure.hpp"

namespace lockstep {
namespace {

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 1500;
    return text.size() <= longest ? std::string(text) : fmt::format("{}...", text.substr(0, longest));
}

class JsonConnection final : public Connection {
public:
    JsonConnection(std::string name, const std::vector<std::string>& words, const Game& game,
                   std::chrono::seconds deadline)
        : name_(std::move(name)), game_(game), deadline_(deadline), process_(words.front(), words, deadline) {
        const std::string hello = json_line({{"op", "hello"}, {"protocol", protocol_version}, {"game", game.name}});
        exchange({&hello, 1}, [this](std::size_t, const JsonNode& reply) { read_hello(reply); });
    }
    JsonConnection(const JsonConnection&) = delete;
    JsonConnection& operator=(const JsonConnection&) = delete;

    ~JsonConnection() override {
        const Uninterrupted whole;
        std::error_code ignored;
        std::filesystem::remove_all(temporary_folder_, ignored);
    }

    Process& process() override { return process_; }

    void set_world(const Routine& /*routine*/, const World& next) override {
        Json message{{"op", "world"}, {"path", file_of(next).string()}};
        if (!next.level.empty()) {
            message["level"] = next.level;
        }
        if (declaration.kinds) {
            message["kinds"] = kinds_in(game_, next, {});
        }
        scene_refusal_.reset();
        const std::string request = json_line(message);
        std::optional<std::string> reason;
        exchange({&request, 1}, [&](std::size_t, const JsonNode& reply) { reason = skip_in(reply); });
        if (reason) {
            throw Skipped(*reason);
        }
    }

    std::size_t call(ReplyShape& shape, std::span<Result> cases) override {
        const Envelope envelope({{"op", "call"}, {"routine", shape.routine().name}, {"state", nullptr}});
        const StateWriter writer(shape.known(), floats_);
        std::vector<std::string> requests;
        for (const Result& one : cases) {
            requests.push_back(envelope.around(writer(one.state)));
        }
        exchange(requests, [&](std::size_t index, const JsonNode& reply) {
            cases[index].outcome = read_result(reply, shape, cases[index].state);
        });
        return cases.size();
    }

    /// A start may be skipped, so it is the last of a round trip: one play's steps go with the next one's start.
    std::size_t play(ReplyShape& shape, std::span<Turn> turns, Values& now) override {
        if (!start_writer_) {
            start_writer_.emplace(shape.known(), floats_);
        }
        std::vector<std::string> requests;
        std::vector<std::optional<std::size_t>> turn_of;  // By request; none for a scene.
        std::size_t sent = 0;
        while (sent < turns.size() && (sent == 0 || turns[sent - 1].input)) {
            const Turn& turn = turns[sent];
            if (changes_scene(turn)) {
                requests.push_back(json_line({{"op", "scene"},
                                              {"kinds", kinds_in(game_, world, scene)},
                                              {"scene", game_.write_scene(scene, world)}}));
                turn_of.emplace_back();
            }
            requests.push_back(request_for(turn));
            turn_of.emplace_back(sent++);
        }
        std::size_t needed = sent;  // Up to the frame that ends the run.
        std::size_t replies = 0;
        const auto on_reply = [&](std::size_t index, const JsonNode& reply) {
            if (!turn_of[index]) {
                scene_refusal_ = skip_in(reply);
            } else if (Turn& turn = turns[*turn_of[index]]; turn.input && *turn_of[index] >= needed) {
                require_no_error(reply);
            } else {
                read_turn(reply, shape, turn, now);
                needed = !turn.input || (turn.played && turn.result.outcome.goes_on()) ? needed : *turn_of[index] + 1;
            }
            ++replies;
        };
        try {
            exchange(requests, on_reply);
        } catch (const PortFailure&) {
            if (replies == requests.size()) {  // There was a reply too many, so any may be to another request.
                for (Turn& turn : turns) {
                    turn.played = false;
                    turn.declined.reset();
                }
            } else if (needed < sent && turns[needed].input) {
                return needed;
            }
            throw;
        }
        return sent;
    }

private:
    static void require_no_error(const JsonNode& reply) {
        if (const auto error = reply.find("error")) {
            throw Error(fmt::format("the port reports an error: {:.1000}", error->text()));
        }
    }

    std::string request_for(const Turn& turn) {
        return turn.input ? json_line({{"op", "step"}, {"input", json_of(game_, *turn.input, Defaults::written)}})
                          : start_.around(start_writer_.value()(turn.result.state));
    }

    static std::optional<std::string> skip_in(const JsonNode& reply) {
        require_no_error(reply);
        const auto skip = reply.find("skip");
        return skip ? std::optional<std::string>(skip->text()) : std::nullopt;
    }

    static Declaration::Names names_in(const JsonNode& reply, std::string_view key) {
        Declaration::Names names;
        if (const auto list = reply.find(key)) {
            names.emplace();
            std::ranges::for_each(list->items(), [&](const JsonNode& name) { names->emplace_back(name.text()); });
        }
        return names;
    }

    void read_hello(const JsonNode& reply) {
        if (const auto error = reply.find("error")) {
            refusal = error->text();
            return;
        }
        for (const JsonNode& routine : reply["routines"].items()) {
            routines.emplace_back(routine.text());
        }
        if (const auto floats = reply.find("floats")) {
            if (floats->text() != "bits") {
                floats->fail(R"(expected "bits", or no such key)");
            }
            floats_ = Floats::as_bits;
        }
        declaration = {names_in(reply, "actions"), names_in(reply, "groups"), names_in(reply, "kinds"),
                       game_.write_scene && reply.find("scenes") && reply["scenes"].boolean()};
    }

    void read_started(const JsonNode& reply, const ReplyShape& shape, Turn& turn, Values& now) const {
        now = turn.result.state;
        turn.declined = skip_in(reply);
        if (turn.declined) {
            return;
        }
        if (const auto loaded = reply.find("state")) {
            read_state(*loaded, game_.fields, now, Bounds::open);
            shape.require_loaded_as_given(turn.result.state, now);
        }
        turn.result.outcome = {};
        turn.played = true;
    }

    void read_turn(const JsonNode& reply, ReplyShape& shape, Turn& turn, Values& now) const {
        if (scene_refusal_) {
            turn.declined = scene_refusal_;
        } else if (!turn.input) {
            read_started(reply, shape, turn, now);
        } else {
            turn.result.outcome = read_result(reply, shape, now);
            if (turn.result.outcome.completed()) {
                turn.result.state = now;
            }
            turn.played = true;
        }
    }

    static Outcome read_result(const JsonNode& reply, ReplyShape& shape, std::span<Value> state) {
        require_no_error(reply);
        Outcome outcome{exits::unstated};
        if (const auto exit = reply.find("exit")) {
            outcome.exit = known_exit(shape.routine(), exit->text());
        }
        if (outcome.completed()) {
            outcome.omitted = shape.accept(read_state(reply["state"], shape.routine().fields, state, Bounds::open));
        } else if (const auto cause = reply.find("cause"); cause && cause->is_text()) {
            outcome.cause = cause->text();
        }
        return outcome;
    }

    std::string describe(const NoReply& silence) const {
        switch (silence.cause) {
            case NoReply::Cause::exited:
                return fmt::format("the port ended with exit status {} before it replied", silence.number);
            case NoReply::Cause::signalled:
                return fmt::format("the port died of signal {} ({}) before it replied", silence.number,
                                   strsignal(silence.number));
            case NoReply::Cause::closed_output: return "the port closed its standard output before it replied";
            default:
                return fmt::format(
                    "no reply in {} s. A port must end each reply with a newline and flush it; --timeout allows longer",
                    deadline_.count());
        }
    }

    /// If the port fails, or `on_reply` throws Error, it is killed, and the failure has the request and what came back.
    void exchange(std::span<const std::string> requests,
                  const std::function<void(std::size_t request, const JsonNode& reply)>& on_reply) {
        for (const std::string& request : requests) {
            process_.send(request);
            process_.send("\n");
        }
        std::size_t index = 0;
        std::optional<std::string_view> line;
        const auto fail = [&](std::string_view cause, bool timed_out) {
            process_.stop({});
            const std::string_view came_back = line.value_or(process_.unread());
            throw PortFailure(fmt::format("{}: {}\n  request: {}\n  came back: {}", name_, cause,
                                          excerpt(requests[index]), came_back.empty() ? "nothing" : excerpt(came_back)),
                              timed_out);
        };
        try {
            for (; index < requests.size(); ++index) {
                line = process_.receive();
                if (!line->substr(std::min(line->find_first_not_of(" \t"), line->size())).starts_with('{')) {
                    throw Error("the reply is not a JSON object. A port's logs belong on standard error");
                }
                on_reply(index, JsonDocument(*line, "the reply").root());
                line.reset();
            }
        } catch (const NoReply& silence) {
            fail(describe(silence), silence.cause == NoReply::Cause::timed_out);
        } catch (const Error& error) {
            fail(error.what(), false);
        }
        if (!process_.in_step()) {
            --index;
            fail("the port printed more than one line for a request. Its logs belong on standard error", false);
        }
    }

    /// Each generated world gets a name of its own, since a port may remember worlds by their paths.
    std::filesystem::path file_of(const World& next) {
        if (!next.path.empty()) {
            return std::filesystem::canonical(next.path);
        }
        const std::string text = world_text(game_, next);
        const Uninterrupted whole;
        if (temporary_folder_.empty()) {
            std::string folder = std::filesystem::absolute(std::filesystem::temp_directory_path() / "lockstep-XXXXXX");
            if (mkdtemp(folder.data()) == nullptr) {
                throw Error(
                    fmt::format("{}: cannot make a folder for generated worlds: {}", folder, std::strerror(errno)));
            }
            temporary_folder_ = folder;
        }
        const auto numbered = [&] { return temporary_folder_ / fmt::format("world-{}.json", worlds_written_); };
        std::filesystem::remove(numbered());
        ++worlds_written_;
        world_file_.emplace(numbered());
        write_file(numbered(), text);
        return numbered();
    }

    std::string name_;
    const Game& game_;
    std::chrono::seconds deadline_;
    Process process_;
    Floats floats_ = Floats::as_numbers;
    Envelope start_{Json{{"op", "start"}, {"state", nullptr}}};
    std::optional<StateWriter> start_writer_;
    std::optional<std::string> scene_refusal_;  ///< Why the port declined the scene that it was last sent.
    std::filesystem::path temporary_folder_;
    std::optional<Leftover> world_file_;
    std::size_t worlds_written_ = 0;
};

}  // namespace

std::unique_ptr<Connection> connect_to_program(const std::string& name, const std::vector<std::string>& words,
                                               const Game& game, std::chrono::seconds deadline) try {
    return std::make_unique<JsonConnection>(name, words, game, deadline);
} catch (const std::system_error& error) {
    throw Error(fmt::format("{}: cannot start {}: {}", name, words.front(), error.code().message()));
}

}  // namespace lockstep
