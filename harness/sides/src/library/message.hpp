// What passes between lockstep and the process that holds a library. Both ends are one build, so values go as bytes.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "model/error.hpp"

namespace lockstep::library {

/// Begins a request. A new process first answers `hello` unasked.
enum class Op : std::uint8_t { hello, world, calls, start, step };

/// Begins each answer. Text follows all but `done`, and ends the reply.
enum class Answer : std::uint8_t { done, skipped, failed };

class Message {
public:
    void clear() {
        bytes_.clear();
        taken_ = 0;
    }
    std::string& bytes() { return bytes_; }
    bool spent() const { return taken_ == bytes_.size(); }

    template <class T>
    void put_all(std::span<const T> items) {
        bytes_.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
    }
    template <class T>
    void put(const T& item) {
        put_all(std::span(&item, 1));
    }
    /// A string or a vector, with its length.
    template <class List>
    void put_list(const List& list) {
        put(list.size());
        put_all(std::span<const typename List::value_type>(list));
    }

    std::string_view take_bytes(std::size_t count) {
        require(count);
        taken_ += count;
        return {bytes_.data() + taken_ - count, count};
    }
    template <class T>
    void take_all(std::span<T> items) {
        if (!items.empty()) {
            std::memcpy(items.data(), take_bytes(items.size_bytes()).data(), items.size_bytes());
        }
    }
    template <class T>
    T take() {
        T item{};
        take_all(std::span(&item, 1));
        return item;
    }
    template <class List>
    List take_list() {
        const auto count = take<std::size_t>();
        require(count);
        List list(count, {});
        take_all(std::span<typename List::value_type>(list));
        return list;
    }

    [[noreturn]] static void garbled() { throw Error("it has overwritten memory that is not its own"); }

private:
    void require(std::size_t count) const {
        if (count > bytes_.size() - taken_) {
            garbled();
        }
    }

    std::string bytes_;
    std::size_t taken_ = 0;
};

}  // namespace lockstep::library
