// ZIP archives in memory.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace lockstep {

inline bool is_zip(std::string_view contents) {
    return contents.starts_with("PK\x03\x04") || contents.starts_with("PK\x05\x06");
}

/// Whatever fails throws Error, naming the file.
class Zip {
public:
    /// `contents` must outlive it. Refuses more than `largest_file` once unpacked.
    Zip(std::string name, std::string_view contents);

    const std::vector<std::string>& members() const { return members_; }
    std::string read(const std::string& member) const;

private:
    [[noreturn]] void fail(std::string_view cause) const;

    std::string name_;
    std::unique_ptr<zip, void (*)(zip*)> archive_;
    std::vector<std::string> members_;
};

/// Names with their contents.
using Members = std::vector<std::pair<std::string, std::string>>;

/// There must be at least one.
std::string zipped(const Members& members);

}  // namespace lockstep
