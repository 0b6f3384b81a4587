// lockstep's end of the wire to a core's host.
#include "sides/libretro_core.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/auxv.h>

#include "formats/file.hpp"
#include "libretro/exchange.hpp"
#include "port/host_wire.hpp"

namespace lockstep {
namespace {

[[gnu::constructor]] void be_core_host_if_started_as_one() {
    if (std::string_view(program_invocation_name) == libretro::core_host_name) {
        libretro::be_core_host();
    }
}

/// This very program, unless lockstep is only a module in it, as in Python.
std::string core_host_program() {
    Dl_info ours{};
    Dl_info program{};
    dladdr(reinterpret_cast<void*>(be_core_host_if_started_as_one), &ours);
    dladdr(reinterpret_cast<void*>(getauxval(AT_PHDR)), &program);  // NOLINT(performance-no-int-to-ptr)
    return ours.dli_fbase == program.dli_fbase ? "/proc/self/exe" : "lockstep";
}

/// Many cores open the file themselves, and tell the console by its extension. The user's may be packed or interleaved.
class CartridgeFile {
public:
    explicit CartridgeFile(std::span<const std::uint8_t> bytes) {
        std::string folder = (std::filesystem::temp_directory_path() / "lockstep-XXXXXX").string();
        if (mkdtemp(folder.data()) == nullptr) {
            throw Error(fmt::format("{}: cannot write the cartridge for the core: {}", folder, std::strerror(errno)));
        }
        path_ = folder + "/cartridge.md";
        leftover_ = std::make_unique<Leftover>(path_);
        write_file(path_, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    CartridgeFile(const CartridgeFile&) = delete;
    CartridgeFile& operator=(const CartridgeFile&) = delete;
    ~CartridgeFile() { leftover_->clear_away(); }

    const std::string& path() const { return path_; }

private:
    std::string path_;
    std::unique_ptr<Leftover> leftover_;
};

}  // namespace

struct LibretroCore::Link {
    explicit Link(std::chrono::seconds deadline)
        : process(core_host_program(), {libretro::core_host_name}, deadline, shared.file()) {}

    SharedMemory shared{sizeof(libretro::Exchange)};
    libretro::Exchange& exchange = *reinterpret_cast<libretro::Exchange*>(shared.bytes().data());
    Process process;
};

LibretroCore::LibretroCore(std::string file, std::span<const std::uint8_t> cartridge, std::chrono::seconds deadline)
    : file_(std::move(file)), deadline_(deadline) {
    try {
        link_ = std::make_unique<Link>(deadline);
    } catch (const std::system_error& error) {
        throw Error(fmt::format("{}: it is loaded by the program {}, which must be on PATH, and that did not start: {}",
                                file_, core_host_program(), error.what()));
    }
    const CartridgeFile content(cartridge);
    // Given a bare name, the loader would search the system's folders instead of this one.
    const std::string paths = std::filesystem::absolute(file_).string() + '\0' + content.path() + '\0';
    title_ = ask(libretro::request::load, paths, "being loaded");
}

LibretroCore::~LibretroCore() = default;

std::span<std::uint8_t> LibretroCore::ram() {
    return link_->exchange.ram;
}

void LibretroCore::run(std::span<const movies::Pad> pads) {
    ask(libretro::request::run, {reinterpret_cast<const char*>(pads.data()), pads.size_bytes()}, "playing");
}

std::string LibretroCore::save() {
    return std::string(ask(libretro::request::save, {}, "saving its state"));
}

void LibretroCore::restore(std::string_view state) {
    ask(libretro::request::restore, state, "loading a state");
}

std::string_view LibretroCore::ask(char request, std::string_view payload, std::string_view doing) {
    libretro::Exchange& exchange = link_->exchange;
    if (!link_->process.running()) {
        throw Error(file_ + ": the core has failed, and cannot go on");
    }
    exchange.size = payload.copy(exchange.payload.data(), exchange.payload.size());
    link_->process.send({&request, 1});
    try {
        if (const std::string_view fault = link_->process.receive(); !fault.empty()) {
            throw Error(fmt::format("{}: {}", file_, fault));
        }
    } catch (const NoReply& silence) {
        throw Error(fmt::format("{}: while the core was {}, {}", file_, doing, describe_host(silence, deadline_)));
    }
    return {exchange.payload.data(), std::min(exchange.size, exchange.payload.size())};
}

}  // namespace lockstep
