// One loaded copy of a library, which serves one routine for one thread.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "library/process.hpp"
#include "model/game.hpp"

namespace lockstep::library {

struct Library {
    const Game& game;
    std::string name;
    std::filesystem::path file;
    std::chrono::seconds deadline;
};

/// Its functions throw Skipped, or Error with the cause alone.
class Session {
public:
    Session(const Library& library, const Routine& routine);

    const std::vector<std::string>& routines() const { return routines_; }

    void set_world(const World& world);

    /// Sends `values(0)` to `values(cases - 1)` and waits for them all. `take_result` then reads each in turn.
    void ask(Op op, std::size_t cases, const auto& values) {
        request_.put(op);
        request_.put(cases);
        for (std::size_t i = 0; i < cases; ++i) {
            request_.put_all<Value>(values(i));
        }
        process_.send(request_);
        process_.receive(reply_);
    }
    /// The case that it was on when `ask` threw.
    std::size_t last_case() const { return process_.cases_done(); }

    struct Reply {
        std::string_view exit;
        std::string_view is_set;  ///< A byte for each slot; it lasts until the next request.
        std::string_view cause;
    };
    /// Writes the slots that the library set.
    Reply take_result(std::span<Value> state);
    /// Throws for an array of which only a part is set.
    std::vector<const Field*> fields_set(const Reply& reply) const;

private:
    void take_answer();

    const Game& game_;
    const Routine& routine_;
    std::vector<std::string_view> exits_;
    Process process_;
    Message request_;
    Message reply_;
    std::vector<std::string> routines_;
    bool takes_worlds_ = false;
    std::shared_ptr<const void> loaded_world_;
};

}  // namespace lockstep::library
