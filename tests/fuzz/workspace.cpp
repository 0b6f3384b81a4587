#include "fuzz/targets.hpp"
#include "model/error.hpp"

namespace lockstep::fuzz {
namespace {

namespace fs = std::filesystem;

/// libFuzzer writes its findings to the current folder, so that changes only while a target runs.
class InFolder {
public:
    explicit InFolder(const fs::path& folder) { fs::current_path(folder); }
    InFolder(const InFolder&) = delete;
    InFolder& operator=(const InFolder&) = delete;
    ~InFolder() {
        std::error_code ignored;
        fs::current_path(before_, ignored);
    }

private:
    fs::path before_ = fs::current_path();
};

}  // namespace

Workspace::Workspace(const Target& target) : target_(target) {
    fs::create_directory_symlink(LOCKSTEP_ROOT, folder_ / "project");
    fs::copy(LOCKSTEP_ROOT "/tests/fuzz/seeds", folder_.path());
    const InFolder inside(folder_.path());
    seeds_ = target.seeds();
}

std::string Workspace::refusal_of(std::string_view input) const {
    const InFolder inside(folder_.path());
    fs::remove(target_.file);  // Some file systems flush a file that is rewritten.
    folder_.write(target_.file, target_.wrap ? target_.wrap(input) : std::string(input));
    try {
        target_.use();
        return {};
    } catch (const Error& refusal) {
        return *refusal.what() != '\0' ? refusal.what() : throw std::logic_error("a refusal with no cause");
    }
}

}  // namespace lockstep::fuzz
