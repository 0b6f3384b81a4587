// What `lockstep scan` prints. A sweep can be long, so it is printed a pose at a time.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "games/sm64/scan/scan.hpp"

namespace lockstep::report {

class ScanReport {
public:
    /// The request must outlive it.
    ScanReport(const scan::Request& request, bool json);

    struct Output {
        std::string text;
        std::vector<std::string> remarks;  ///< For standard error.
    };

    /// The first also has the header. JSON is kept for `finish`, so that a run that fails prints none.
    Output add(const scan::Listing& listing);
    Output finish();

    bool all_confirmed() const { return refuted_ == 0; }

private:
    std::string take_header();
    std::string summary() const;

    const scan::Request& request_;
    bool json_;
    bool header_given_ = false;
    std::vector<std::string> objects_;
    std::vector<std::string> json_rows_;
    std::vector<std::uint64_t> rows_by_kind_;
    std::uint64_t rows_ = 0;
    std::uint64_t poses_ = 0;
    std::uint64_t refuted_ = 0;
    std::uint64_t saved_ = 0;
    std::uint64_t unsaved_ = 0;
};

}  // namespace lockstep::report
