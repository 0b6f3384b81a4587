// What `lockstep test MOVIE --report` writes.
#pragma once

#include "check/movie_filming.hpp"

namespace lockstep::report {

/// It plays the frames around each difference once more. If that goes wrong, the page says so.
std::string movie_page(const MovieTest& test, MovieFilmer& filmer, const Leniency& leniency);

}  // namespace lockstep::report
