// What --report writes: one HTML page that needs nothing else. docs/pictures.md has its limits.
#pragma once

#include <string>
#include <vector>

#include "check/compare.hpp"
#include "check/filming.hpp"
#include "formats/json_output.hpp"
#include "games/sm64/scan/scan.hpp"
#include "report/reports.hpp"
#include "report/search_report.hpp"

namespace lockstep::report {

/// These two run the failures once more. If that goes wrong, the page says so.
std::string verify_page(const Verification& run, const Leniency& leniency);
std::string test_page(const TestRun& run, CaseFilmer& filmer, const Leniency& leniency);

std::string compare_page(const TraceComparison& comparison, const Leniency& leniency);

/// The search began at frame `from` of the named scenario. `confirming` is null unless the run has a confirmation.
std::string search_page(const SearchRun& run, const std::string& scenario, std::size_t from, const Side* confirming);

class ScanPage {
public:
    /// The request must outlive it.
    explicit ScanPage(const scan::Request& request);

    /// Every listing, in turn.
    void add(const scan::Listing& listing);
    /// `remarks` are those of ScanReport::finish.
    std::string html(const std::vector<std::string>& remarks, bool all_confirmed) const;

private:
    const scan::Request& request_;
    std::size_t listings_ = 0;
    std::vector<std::string> header_;
    Json rows_ = Json::array();
    Json poses_ = Json::array();
    std::vector<std::uint64_t> found_by_kind_;
    std::size_t pose_bytes_ = 0;
};

}  // namespace lockstep::report
