// The files of ../assets, which the build embeds.
#pragma once

#include <string_view>

namespace lockstep::report::assets {

/// It has a place for `@title@`, and later one for `@data@`.
std::string_view page();
std::string_view plot_style();

}  // namespace lockstep::report::assets
