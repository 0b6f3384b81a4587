// Both ends of what joins lockstep to a host: lockstep itself, started under another name to load somebody's library.
#pragma once

#include <cstdio>
#include <span>

#include "port/process.hpp"

namespace lockstep {

/// Zeroed memory whose file a Process can be given.
class SharedMemory {
public:
    /// Throws std::system_error.
    explicit SharedMemory(std::size_t size);
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory();

    int file() const { return file_.get(); }
    std::span<char> bytes() const { return bytes_; }

private:
    Descriptor file_;
    std::span<char> bytes_;
};

/// What the library did to its host: `it crashed with SIGSEGV (...)`.
std::string describe_host(const NoReply& silence, std::chrono::seconds deadline);

/// The host's end. It takes the wire away from the library, which has no input and prints to standard error.
/// From then on the process ends when lockstep does.
class HostWire {
public:
    explicit HostWire(const char* process_name);

    void reply(std::string line = {}) const;

    std::FILE* requests;
    std::span<char> shared;

private:
    int replies_;
};

}  // namespace lockstep
