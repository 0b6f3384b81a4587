#include "interpreter.hpp"

#include <atomic>
#include <cfenv>
#include <limits>
#include <thread>

#include <pthread.h>
#include <unistd.h>

#include "model/error.hpp"

namespace lockstep::python {
namespace {

/// Taking the lock can cost a busy thread's whole turn of 5 ms.
constexpr std::chrono::milliseconds between_polls{50};

std::atomic<int> threads_at_work = 0;

/// Python ends a daemon thread that wants the lock at exit by unwinding it, and that aborts the process at the first
/// destructor or `catch (...)`. So the thread sleeps until the process has gone.
auto surviving_exit(const auto& may_take_the_lock) {
    try {
        return may_take_the_lock();
    } catch (...) {
        if (std::current_exception()) {  // That unwinding has no C++ exception.
            throw;
        }
        while (true) {
            pause();
        }
    }
}

}  // namespace

void wait_for_work_at_exit() {
    pthread_atfork(nullptr, nullptr, [] { threads_at_work = 0; });
    Py_AtExit([] {
        while (threads_at_work != 0) {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    });
}

void require_exact_floats() {
    const volatile float denormal = std::numeric_limits<float>::denorm_min();
    if (std::fegetround() != FE_TONEAREST || denormal + denormal == 0) {
        throw Error(
            "this thread's floats do not round to nearest, or flush denormals, so results would not be exact. "
            "Importing a library that was built with -ffast-math can do that");
    }
}

py::object call(py::handle function, const py::tuple& arguments, const py::dict& keywords) {
    return py::reinterpret_steal<py::object>(
        surviving_exit([&] { return PyObject_Call(function.ptr(), arguments.ptr(), keywords.ptr()); }));
}

Unlocked::Unlocked() {
    require_exact_floats();
    unlock();
}

void Unlocked::unlock() {
    // The JSON library reads numbers by the locale, and the user's program may have set one with a decimal comma.
    static auto* const plain = newlocale(LC_ALL_MASK, "C", nullptr);
    locale_ = uselocale(plain);
    ++threads_at_work;
    thread_ = PyEval_SaveThread();
}

void Unlocked::lock() {
    uselocale(locale_);
    --threads_at_work;
    surviving_exit([&] { PyEval_RestoreThread(thread_); });
}

void Unlocked::locked(const std::function<void()>& work) {
    lock();
    const std::unique_ptr<Unlocked, void (*)(Unlocked*)> unlock_again(this, [](Unlocked* self) { self->unlock(); });
    if (PyErr_CheckSignals() != 0) {
        throw py::error_already_set();
    }
    surviving_exit(work);
    require_exact_floats();
}

void Unlocked::poll() {
    if (std::chrono::steady_clock::now() - last_poll_ >= between_polls) {
        locked([] {});
        last_poll_ = std::chrono::steady_clock::now();
    }
}

}  // namespace lockstep::python
