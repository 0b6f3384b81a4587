// What `lockstep search` prints, and its page.
#pragma once

#include <string>

#include "search/run.hpp"

namespace lockstep::report {

std::string search_text(const search::Run& run);
std::string search_json(const search::Run& run);
std::string search_page(const search::Run& run);

// The terminal and the page both say these.
/// Empty if there is no proof.
std::string proof_text(const search::Run& run);
/// How the result compares with the scenario's own later inputs, and what became of an earlier output. Each is a
/// sentence, or empty.
std::string given_text(const search::Report& report);
std::string earlier_text(const search::Run& run);
/// `at the limit of --steps`
std::string_view cause_of(search::Stop stop);

}  // namespace lockstep::report
