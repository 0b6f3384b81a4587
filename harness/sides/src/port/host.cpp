// Loads a library and answers requests with it, in a process of its own. Nothing else survives every way in which C can
// fail, keeps a wild write or a changed rounding mode from the side that it is compared with, and gives each thread its
// own globals.
#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <map>

#include <dlfcn.h>
#include <fmt/format.h>
#include <malloc.h>

#include "port/host_wire.hpp"
#include "port/request.hpp"

namespace lockstep::library {
namespace {

class Host {
public:
    Host() : request_([this](const std::string& cause) { refuse(cause); }) {}

    void run() try {
        std::string bytes;
        for (std::size_t size = 0; std::fread(&size, sizeof size, 1, wire_.requests) == 1; wire_.reply()) {
            bytes.resize(size);
            MessageReader message({bytes.data(), std::fread(bytes.data(), 1, size, wire_.requests)});
            answered_ = sizeof(AnswersSize);
            for (goes_on_ = true; !message.spent(); publish()) {
                answer(message.take<Op>(), message);
            }
        }
    } catch (const Error& error) {
        refuse(error.what());
    } catch (const std::exception& thrown) {
        refuse(fmt::format("it threw an exception: {}", thrown.what()));
    } catch (...) {
        refuse("it threw an exception");
    }

private:
    void publish() {
        const std::string_view bytes = answer_.bytes();
        answered_ += bytes.copy(wire_.shared.data() + answered_, wire_.shared.size() - answered_);
        reinterpret_cast<AnswersSize*>(wire_.shared.data())
            ->store(answered_ - sizeof(AnswersSize), std::memory_order_release);
        answer_.clear();
    }

    [[noreturn]] void refuse(std::string_view cause) {
        answer_.clear();
        answer_.put(Answer::failed);
        answer_.put_list(cause.substr(0, longest_text));
        publish();
        wire_.reply();
        std::exit(EXIT_FAILURE);
    }

    void answer(Op op, MessageReader& message) {
        if (op == Op::hello) {
            load(message);
            return;
        }
        if (op == Op::routine) {
            call_ = calls_[std::string(message.take_text())];
            request_.take_routine(message);
            return;
        }
        request_.begin(op, message);
        if (op == Op::scene) {
            port_.scene(&request_);
            scene_refusal_ = request_.refusal();
            return;
        }
        if (op == Op::step && !goes_on_) {
            return;
        }
        const std::array handlers{lockstep_handler(), port_.world, call_, port_.start, port_.step};
        if (op == Op::world) {
            scene_refusal_.reset();
        }
        if (scene_refusal_) {
            request_.decline(*scene_refusal_);
        } else {
            handlers.at(static_cast<std::size_t>(op))(&request_);
        }
        const bool done = request_.put_answer(answer_);
        if (done && op != Op::world) {
            request_.put_result(answer_);
        }
        goes_on_ = done && request_.goes_on();
    }

    /// Answers with whether the library takes worlds and scenes, what it declares, and its routines, `frame` included.
    void load(MessageReader& message) {
        void* library = dlopen(std::string(message.take_text()).c_str(), RTLD_NOW | RTLD_LOCAL);
        if (library == nullptr) {
            throw Error(fmt::format("it cannot be loaded as a shared library: {}", dlerror()));
        }
        const auto hello = reinterpret_cast<decltype(&lockstep_hello)>(dlsym(library, "lockstep_hello"));
        if (hello == nullptr) {
            throw Error("it is not a port: it exports no lockstep_hello, as lockstep/port.h declares it");
        }
        game_ = message.take_text();
        const lockstep_port* port = hello(&request_, game_.c_str());
        request_.put_answer(answer_);
        if (port != nullptr) {
            if (port->version == 0 || port->version > LOCKSTEP_PORT_VERSION) {
                throw Error(fmt::format("it gives version {} of lockstep/port.h, and this lockstep has version {}",
                                        port->version, LOCKSTEP_PORT_VERSION));
            }
            std::memcpy(&port_, port, port->version == 1 ? offsetof(lockstep_port, scene) : sizeof port_);
        }
        answer_.put<std::uint8_t>(port_.world != nullptr ? 1 : 0);
        answer_.put<std::uint8_t>(port_.scene != nullptr ? 1 : 0);
        for (const char* const* list : {port_.actions, port_.groups, port_.kinds}) {
            put_declared(list);
        }
        list_routines();
    }

    void put_declared(const char* const* list) {
        answer_.put<std::uint8_t>(list != nullptr ? 1 : 0);
        if (list != nullptr) {
            std::vector<std::string> names;
            for (; *list != nullptr; ++list) {
                names.emplace_back(text_at(*list));
            }
            answer_.put_texts(names);
        }
    }

    void list_routines() {
        for (const lockstep_routine* each = port_.routines; each != nullptr && each->name != nullptr; ++each) {
            if (each->call == nullptr) {
                throw Error(fmt::format("its routine {} has no function", in_quotes(each->name)));
            }
            if (each->name == frame_routine) {
                throw Error("it lists `frame` as a routine; a port plays frames by giving `start` and `step`");
            }
            if (!calls_.emplace(each->name, each->call).second) {
                throw Error(fmt::format("it lists the routine {} twice", in_quotes(each->name)));
            }
            answer_.put_list(std::string_view(each->name));
        }
        if ((port_.start == nullptr) != (port_.step == nullptr)) {
            throw Error("it has only one of `start` and `step`");
        }
        if (port_.step != nullptr) {
            answer_.put_list(frame_routine);
        }
    }

    HostWire wire_{host_name};
    std::size_t answered_ = 0;
    MessageWriter answer_;
    Request request_;
    bool goes_on_ = true;
    std::optional<std::string> scene_refusal_;  ///< It answers for the starts and steps in that scene.

    std::string game_;
    lockstep_port port_{};
    std::map<std::string, lockstep_handler> calls_;
    lockstep_handler call_ = nullptr;
};

}  // namespace

void be_host() {
    // A library builds and frees one world after another. Memory that went back to the system would be paged in again.
    constexpr int kept_bytes = 32 << 20;
    mallopt(M_TRIM_THRESHOLD, 2 * kept_bytes);
    mallopt(M_MMAP_THRESHOLD, kept_bytes);
    Host host;
    host.run();
    std::exit(EXIT_SUCCESS);
}

}  // namespace lockstep::library
