// The commands that take a movie, as a user types them, on our own tiny game.
#include <algorithm>
#include <optional>
#include <span>
#include <sstream>

#include "formats/file.hpp"
#include "formats/json_output.hpp"
#include "harness/formats/movies/samples.hpp"
#include "support/program.hpp"
#include "support/scratch_folder.hpp"

namespace lockstep {
namespace {

class Sm64WholeStub : public ::testing::Test {
protected:
    static constexpr std::size_t frames = 240;

    static std::string steering_movie(int turn) {
        std::vector<movies::Pad> pads;
        for (std::size_t frame = 0; frame < frames; ++frame) {
            const int step = static_cast<int>(frame / 15) * turn;
            pads.push_back({0, static_cast<std::int8_t>(step % 120 - 60), static_cast<std::int8_t>(50 - step % 90)});
        }
        return testing::m64(pads);
    }

    static std::string output_of(const std::vector<std::string>& arguments) {
        const testing::Ran ran = testing::run_lockstep(arguments);
        EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
        return ran.out;
    }

    /// A column of the trace, from row 0.
    static std::vector<std::string> column_of(const std::string& played, const std::string& name) {
        std::istringstream lines(output_of({"run", played, "--on", "stub", "--watch", "gGlobalTimer"}));
        std::vector<std::string> column;
        std::optional<std::ptrdiff_t> place;
        for (std::string line; std::getline(lines, line);) {
            std::istringstream text(line);
            std::vector<std::string> cells;
            for (std::string cell; std::getline(text, cell, ',');) {
                cells.push_back(cell);
            }
            if (place) {
                column.push_back(cells.at(static_cast<std::size_t>(*place)));
            } else if (!line.starts_with('#')) {
                place = std::ranges::find(cells, name) - cells.begin();
            }
        }
        return column;
    }

    testing::ScratchFolder folder;
    std::string movie = folder.write("steering.m64", steering_movie(37));
};

TEST_F(Sm64WholeStub, RunPrintsARowForEachInputAndTheStart) {
    const auto timer = column_of(movie, "gGlobalTimer");
    ASSERT_EQ(timer.size(), frames + 1);
    EXPECT_EQ(timer.front(), "1");
    EXPECT_EQ(timer.back(), std::to_string(frames + 1));

    // He is put at 700 on the fifth frame, and gravity takes 4 from his speed after each move.
    const auto height = column_of(movie, "y");
    EXPECT_THAT(std::span(height).subspan(4, 5), ::testing::ElementsAre("0", "700", "700", "696", "688"));
    EXPECT_NE(column_of(movie, "x"), column_of(folder.write("other.m64", steering_movie(53)), "x"));
}

TEST_F(Sm64WholeStub, TestFindsTheReferenceExactButForEachThrow) {
    const Json counts = Json::parse(output_of({"test", movie, "--original", "stub", "--json"})).at("movie");
    const int throws = std::stoi(column_of(movie, "stars").back());
    EXPECT_GT(throws, 4);
    EXPECT_EQ(counts.at("frames"), frames - 5);
    EXPECT_EQ(counts.at("differing"), 0);
    EXPECT_EQ(counts.at("outside"), (Json{{"object_moved_him", throws}}));
    EXPECT_EQ(counts.at("exact").get<int>() + throws, counts.at("frames"));
}

TEST_F(Sm64WholeStub, AnImportedFlightPassesWithNoGame) {
    const std::string scenario = folder / "flight.json";
    output_of({"import", movie, "--original", "stub", "--frames", "6..20", "-o", scenario});
    EXPECT_THAT(read_file(scenario), ::testing::HasSubstr("scenes"));
    EXPECT_EQ(Json::parse(output_of({"test", scenario, "--json"})).at("passed"), 1);
}

TEST_F(Sm64WholeStub, AWholeImportedMoviePassesAmongItsCoinPostAndPlatform) {
    const std::string scenario = folder / "all.json";
    output_of({"import", movie, "--original", "stub", "--frames", "5..239", "-o", scenario});
    const std::string written = read_file(scenario);
    EXPECT_THAT(written, ::testing::HasSubstr("platforms"));
    EXPECT_EQ(written.find("vertices"), written.rfind("vertices"));
    EXPECT_EQ(Json::parse(output_of({"test", scenario, "--json"})).at("passed"), 1);
}

TEST_F(Sm64WholeStub, AnExportedFlightIsFlownAgainInAnotherMovie) {
    const std::string scenario = folder / "flight.json";
    const std::string still = folder.write("still.m64", testing::m64(std::vector<movies::Pad>(frames)));
    const std::string spliced = folder / "spliced.m64";
    output_of({"import", movie, "--original", "stub", "--frames", "5..20", "-o", scenario});
    output_of({"export", scenario, "--into", still, "--at", "5", "--original", "stub", "-o", spliced});
    for (const char* name : {"x", "z"}) {
        EXPECT_EQ(column_of(spliced, name).at(20), column_of(movie, name).at(20));
        EXPECT_NE(column_of(spliced, name).at(20), column_of(still, name).at(20));
    }
}

}  // namespace
}  // namespace lockstep
