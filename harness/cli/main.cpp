#include <iostream>

#include "cli/command_line.hpp"

int main(int argc, char** argv) {
    std::ios::sync_with_stdio(false);
    return lockstep::cli::run({argv + 1, argv + argc}, std::cout, std::cerr);
}
