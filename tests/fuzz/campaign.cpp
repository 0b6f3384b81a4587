#include "fuzz/campaign.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <iostream>
#include <memory>

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model/error.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_faults = 5;
constexpr unsigned seconds_blocked = 600;

/// In memory that the child shares.
struct Progress {
    std::size_t round = 0;
    std::size_t accepted = 0;
    std::size_t refused = 0;
    std::array<char, 1000> complaint{};
};

class Campaign {
public:
    Campaign(const Target& target, const Seeds& seeds, const Plan& plan) : target_(target), seeds_(seeds), plan_(plan) {
        for (std::size_t index = 0; index < seeds.size(); ++index) {
            fs::create_directory(folder_of(index));
            for (const auto& [name, contents] : seeds[index].beside) {
                scratch_.write(fmt::format("{}/{}", index, name), contents);
            }
        }
    }

    Tally run() {
        Tally tally;
        for (; progress_->round < last_round() && tally.faults.size() < most_faults; ++progress_->round) {
            const int status = run_child();
            if (progress_->round < last_round()) {
                tally.faults.push_back(report(status));
            }
        }
        tally.accepted = progress_->accepted;
        tally.refused = progress_->refused;
        return tally;
    }

private:
    static std::shared_ptr<Progress> shared_progress() {
        void* page = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (page == MAP_FAILED) {
            throw std::bad_alloc();
        }
        return {new (page) Progress, [](Progress* progress) { munmap(progress, sizeof(Progress)); }};
    }

    std::size_t last_round() const { return seeds_.size() + plan_.rounds; }
    fs::path folder_of(std::size_t round) const { return scratch_ / std::to_string(round % seeds_.size()); }

    /// It goes on to the last round, or to one that fails.
    int run_child() {
        progress_->complaint = {};
        std::cout.flush();
        const pid_t child = fork();
        if (child < 0) {
            throw std::runtime_error("cannot start a process");
        }
        if (child == 0) {
            try {
                for (; progress_->round < last_round(); ++progress_->round) {
                    try_round(progress_->round);
                }
            } catch (const std::exception& fault) {
                complain(fault.what());
            } catch (...) {
                complain("an exception that is no std::exception");
            }
            _exit(0);
        }
        int status = 0;
        waitpid(child, &status, 0);
        return status;
    }

    void complain(std::string_view text) { text.copy(progress_->complaint.data(), progress_->complaint.size() - 1); }

    void try_round(std::size_t round) {
        const Seed& seed = seeds_[round % seeds_.size()];
        Random random(Random::derive(plan_.seed, round));
        const std::string bytes = round < seeds_.size() ? seed.bytes : target_.mutate(seed, random);
        fs::current_path(folder_of(round));
        fs::remove(target_.file);  // Some file systems flush a file that is rewritten.
        std::ofstream(target_.file, std::ios::binary) << bytes;

        const auto milliseconds = plan_.patience.count();
        const itimerval patience{.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
        setitimer(ITIMER_PROF, &patience, nullptr);
        alarm(seconds_blocked);
        try {
            target_.use({target_.file, bytes, seed, random});
            progress_->accepted += bytes == seed.bytes ? 0 : 1;
        } catch (const Error& refusal) {
            if (round < seeds_.size() || *refusal.what() == '\0') {
                throw std::logic_error(fmt::format("a seed was refused, or no cause given: {}", refusal.what()));
            }
            ++progress_->refused;
        }
    }

    std::string report(int status) const {
        std::string fault = progress_->complaint.data();
        if (WIFSIGNALED(status)) {
            const int number = WTERMSIG(status);
            fault = number == SIGPROF || number == SIGALRM ? "it does not end" : strsignal(number);
        } else if (fault.empty()) {
            fault = fmt::format("it ended the process, with status {}", WEXITSTATUS(status));
        }
        const fs::path kept = plan_.keep / fmt::format("{}-{}-{}", target_.name, plan_.seed, progress_->round);
        fs::create_directories(kept);
        fs::copy(folder_of(progress_->round), kept, fs::copy_options::recursive | fs::copy_options::overwrite_existing);
        return fmt::format("LOCKSTEP_FUZZ_SEED={}, round {}: {}\n  the input is kept as {}", plan_.seed,
                           progress_->round, fault, (kept / target_.file).string());
    }

    const Target& target_;
    const Seeds& seeds_;
    const Plan& plan_;
    testing::ScratchFolder scratch_;
    std::shared_ptr<Progress> progress_ = shared_progress();
};

}  // namespace

Tally run_campaign(const Target& target, const Seeds& seeds, const Plan& plan) {
    return Campaign(target, seeds, plan).run();
}

}  // namespace lockstep::fuzz
