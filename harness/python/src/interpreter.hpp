// Living in a process that Python owns: its lock, its signals, its settings and its end.
#pragma once

#include <chrono>
#include <clocale>
#include <functional>

#include <pybind11/pybind11.h>

namespace lockstep::python {

namespace py = pybind11;

/// Call once. The process then does not destroy what a daemon thread's work is still using.
void wait_for_work_at_exit();

/// Throws Error if something in the process has changed how this thread's floats round.
void require_exact_floats();

/// `function(*arguments, **keywords)`, which may give up the lock. Null if it raised.
py::object call(py::handle function, const py::tuple& arguments, const py::dict& keywords);

/// While it lives, other Python threads run, and this one must not touch a Python object but through `locked`.
class Unlocked {
public:
    Unlocked();
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked() { lock(); }

    /// Runs signal handlers first, and throws what they raise.
    void locked(const std::function<void()>& work);
    /// Runs signal handlers now and then.
    void poll();

private:
    void lock();
    void unlock();

    PyThreadState* thread_ = nullptr;
    locale_t locale_ = nullptr;
    std::chrono::steady_clock::time_point last_poll_ = std::chrono::steady_clock::now();
};

/// Returns `work(poll)`, which runs without the lock.
auto without_lock(const auto& work) {
    Unlocked unlocked;
    return work([&] { unlocked.poll(); });
}

}  // namespace lockstep::python
