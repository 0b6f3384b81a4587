#include "report/movie_page.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "games/games.hpp"

namespace lockstep {
namespace {

TEST(MoviePage, ALongMovieMakesASmallPageThatStillShowsItsOneDifferingFrame) {
    constexpr std::size_t length = 200'000;
    constexpr std::size_t differing_frame = 123'456;
    MovieTest test{.timelines = {{"long.m64", 0, std::vector<Timeline::Frame>(length)}},
                   .causes = {"cutscene", "object", "action", "water"}};
    for (int level = 0; level < 40; ++level) {
        test.levels.push_back("</script>" + std::to_string(level));
    }
    Random random(1);
    for (Timeline::Frame& frame : test.timelines[0].frames) {
        const auto verdict = static_cast<std::uint8_t>(Timeline::differing + random.below(5));
        frame = {static_cast<std::uint16_t>(random.below(40)),
                 verdict == Timeline::differing ? Timeline::exact : verdict};
    }
    test.timelines[0].frames[differing_frame].verdict = Timeline::differing;

    SideChoice side("reference", all_games());
    const Leniency leniency;
    MovieFilmer filmer(side, side, {}, leniency);
    const std::string page = report::movie_page(test, filmer, leniency);
    EXPECT_LT(page.size(), 400'000U);

    const std::size_t data = page.find('>', page.find(R"(id="data")")) + 1;
    const auto json = nlohmann::json::parse(page.substr(data, page.find("</script>", data) - data));
    std::size_t frames = 0;
    std::vector<std::pair<std::size_t, std::size_t>> marked;
    for (const auto& slice : json.at("timeline").at("strips").at(0).at("slices")) {
        for (std::size_t pair = 3; pair < slice.size(); pair += 2) {
            frames += slice[pair + 1].get<std::size_t>();
            if (slice[pair] == Timeline::differing) {
                marked.emplace_back(slice[0], slice[1]);
            }
        }
    }
    EXPECT_EQ(frames, length);
    EXPECT_THAT(marked, ::testing::ElementsAre(::testing::Pair(123'000, 123'499)));
}

}  // namespace
}  // namespace lockstep
