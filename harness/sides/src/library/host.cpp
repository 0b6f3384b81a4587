#include "library/host.hpp"

#include <algorithm>
#include <cstdlib>

#include <dlfcn.h>
#include <fmt/format.h>

#include "library/request.hpp"

namespace lockstep::library {
namespace {

class Host {
public:
    Host(const Game& game, const Routine& routine, Line line)
        : game_(game),
          routine_(routine),
          line_(line),
          request_(game, routine, [this](const auto& cause) { refuse(cause); }) {}

    void run(const std::filesystem::path& file) {
        try {
            load(file);
            line_.send(reply_);
            for (Message asked; line_.receive(asked); line_.send(reply_)) {
                answer(asked);
            }
            dlclose(library_);
        } catch (const Error& error) {
            refuse(error.what());
        } catch (const std::exception& thrown) {
            refuse(fmt::format("it threw an exception: {}", thrown.what()));
        } catch (...) {
            refuse("it threw an exception");
        }
    }

private:
    [[noreturn]] void refuse(const std::string& cause) {
        reply_.put(Answer::failed);
        reply_.put_list(cause);
        line_.send(reply_);
        std::exit(EXIT_FAILURE);
    }

    void load(const std::filesystem::path& file) {
        library_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
        if (library_ == nullptr) {
            throw Error(fmt::format("it cannot be loaded as a shared library: {}", dlerror()));
        }
        const auto hello = reinterpret_cast<decltype(&lockstep_hello)>(dlsym(library_, "lockstep_hello"));
        if (hello == nullptr) {
            throw Error("it is not a port: it exports no lockstep_hello, as lockstep/port.h declares it");
        }
        const lockstep_port* port = hello(&request_, game_.name.c_str());
        if (request_.put_refusal(reply_)) {
            return;
        }
        if (port != nullptr) {
            if (port->version != LOCKSTEP_PORT_VERSION) {
                throw Error(fmt::format("it gives version {} of lockstep/port.h, and this lockstep has version {}",
                                        port->version, LOCKSTEP_PORT_VERSION));
            }
            port_ = *port;
        }
        const std::vector<std::string_view> names = list_routines();
        reply_.put(Answer::done);
        reply_.put<std::uint8_t>(port_.world != nullptr ? 1 : 0);
        for (const std::string_view name : names) {
            reply_.put_list(name);
        }
    }

    std::vector<std::string_view> list_routines() {
        std::vector<std::string_view> names;
        for (const lockstep_routine* each = port_.routines; each != nullptr && each->name != nullptr; ++each) {
            if (each->call == nullptr) {
                throw Error(fmt::format("its routine {} has no function", in_quotes(each->name)));
            }
            if (each->name == frame_routine) {
                throw Error("it lists `frame` as a routine; a port plays frames by giving `start` and `step`");
            }
            if (std::ranges::count(names, each->name) != 0) {
                throw Error(fmt::format("it lists the routine {} twice", in_quotes(each->name)));
            }
            if (names.emplace_back(each->name) == routine_.name) {
                call_ = each->call;
            }
        }
        if ((port_.start == nullptr) != (port_.step == nullptr)) {
            throw Error("it has only one of `start` and `step`");
        }
        if (port_.step != nullptr) {
            names.push_back(frame_routine);
        }
        return names;
    }

    void answer(Message& asked) {
        const auto op = asked.take<Op>();
        if (op == Op::world) {
            request_.begin(op);
            request_.take_world(asked);
            handle(port_.world);
            return;
        }
        const lockstep_handler handler = op == Op::calls ? call_ : op == Op::start ? port_.start : port_.step;
        const auto cases = asked.take<std::size_t>();
        for (std::size_t done = 0; done < cases; ++done) {
            line_.progress->store(done, std::memory_order_relaxed);
            request_.begin(op);
            asked.take_all(request_.given());
            if (!handle(handler)) {
                return;
            }
            request_.put_result(reply_);
        }
    }

    bool handle(lockstep_handler handler) {
        handler(&request_);
        if (request_.put_refusal(reply_)) {
            return false;
        }
        reply_.put(Answer::done);
        return true;
    }

    const Game& game_;
    const Routine& routine_;
    Line line_;
    Request request_;
    Message reply_;
    void* library_ = nullptr;
    lockstep_port port_{};
    lockstep_handler call_ = nullptr;
};

}  // namespace

void host(const std::filesystem::path& file, const Game& game, const Routine& routine, Line line) {
    Host(game, routine, line).run(file);
}

}  // namespace lockstep::library
