#include "output_paths.hpp"

#include "model/error.hpp"

namespace lockstep::cli {

namespace fs = std::filesystem;

void keep_inputs(const fs::path& output, const std::vector<fs::path>& inputs) {
    std::error_code absent;
    // Writing makes missing folders, after which `new/../movie` is the movie.
    const fs::path target = fs::weakly_canonical(fs::absolute(output, absent), absent);
    for (const fs::path& input : inputs) {
        if (fs::equivalent(input, target, absent)) {
            throw Error(output.string() + ": the output would replace the file that it is made from");
        }
    }
}

std::string path_from(const fs::path& scenario, const fs::path& world) {
    return fs::proximate(fs::absolute(world), fs::absolute(scenario).parent_path()).generic_string();
}

}  // namespace lockstep::cli
