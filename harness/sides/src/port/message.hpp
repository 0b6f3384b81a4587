// What passes between lockstep and a library's host. Both ends are one build, so values go as bytes.
//
// A request comes down the host's standard input, after its length. The host puts an answer to each part of it in the
// memory that they share, where it outlives a crash, and then prints an empty line.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"

namespace lockstep::library {

/// The name under which lockstep's own program is started to be a host.
inline constexpr const char* host_name = "lockstep-host";

/// All that a process does that was started under host_name. It ends when lockstep has no more to ask.
[[noreturn]] void be_host();

/// Begins each part of a request. `scene` and `routine` describe those of the following parts, and have no answer.
enum class Op : std::uint8_t { hello, world, call, start, step, scene, routine };

/// Begins each answer. Text follows all but `done`, and `failed` is the last.
enum class Answer : std::uint8_t { done, skipped, failed };

/// Of a library's message, reason or cause.
inline constexpr std::size_t longest_text = 4096;

/// The start of the shared memory: how many bytes of whole answers follow.
using AnswersSize = std::atomic<std::size_t>;

class MessageWriter {
public:
    std::string_view bytes() const { return bytes_; }
    void clear() { bytes_.clear(); }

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

    void put_texts(std::span<const std::string> texts) {
        put(texts.size());
        for (const std::string& text : texts) {
            put_list(text);
        }
    }

private:
    std::string bytes_;
};

class MessageReader {
public:
    explicit MessageReader(std::string_view bytes = {}) : bytes_(bytes) {}

    bool spent() const { return bytes_.empty(); }

    std::string_view take_bytes(std::size_t count) {
        if (count > bytes_.size()) {
            garbled();
        }
        const std::string_view taken = bytes_.substr(0, count);
        bytes_.remove_prefix(count);
        return taken;
    }
    std::string_view take_text() { return take_bytes(take<std::size_t>()); }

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
    template <class T>
    std::vector<T> take_list() {
        std::vector<T> list(take<std::size_t>());
        take_all(std::span(list));
        return list;
    }

    std::vector<std::string> take_texts() {
        std::vector<std::string> texts;
        for (auto left = take<std::size_t>(); left > 0; --left) {
            texts.emplace_back(take_text());
        }
        return texts;
    }

    [[noreturn]] static void garbled() { throw Error("it has overwritten memory that is not its own"); }

private:
    std::string_view bytes_;
};

}  // namespace lockstep::library
