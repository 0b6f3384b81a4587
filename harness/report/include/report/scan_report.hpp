// What `lockstep scan` prints, and its page. A sweep can be long, so both take it a pose at a time.
#pragma once

#include "formats/json_output.hpp"
#include "search/scan.hpp"

namespace lockstep::report {

class ScanReport {
public:
    enum class Form : std::uint8_t { csv, json };

    /// The request must outlive it.
    ScanReport(const search::ScanRequest& request, Form form, bool with_page = false);

    struct Output {
        std::string text;
        std::vector<std::string> remarks;  ///< For standard error.
    };

    /// The first also has the header. JSON is kept for `finish`, so that a run that fails prints none.
    Output add(const search::Listing& listing);
    Output finish();
    /// If it was made `with_page`.
    std::string page() const;

    bool all_confirmed() const { return refuted_ == 0; }

private:
    /// These two are the CSV's, but for its list of the world's objects.
    std::vector<std::string> headings() const;
    std::vector<std::string> cells(const search::Listing& listing, const search::Finding& finding) const;

    std::string take_header();
    Json row_json(const search::Listing& listing, const search::Finding& finding) const;
    std::vector<std::string> totals() const;
    void add_to_page(const search::Listing& listing, const search::Finding& finding);

    const search::ScanRequest& request_;
    Form form_;
    bool with_page_;
    bool header_given_ = false;
    std::vector<std::string> objects_;
    Json json_rows_ = Json::array();
    std::vector<std::uint64_t> rows_by_kind_;
    std::uint64_t rows_ = 0;
    std::uint64_t poses_ = 0;
    std::uint64_t refuted_ = 0;
    std::uint64_t saved_ = 0;
    std::uint64_t unsaved_ = 0;

    Json page_rows_ = Json::array();
    Json page_poses_ = Json::array();
    std::uint64_t last_pose_on_page_ = 0;  ///< Counted from 1.
    std::size_t pose_bytes_ = 0;
};

}  // namespace lockstep::report
