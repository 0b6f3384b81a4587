// A frame's events in words, for `run --explain`.
#pragma once

#include "port.hpp"

namespace lockstep::games::sm64 {

/// Its name, or its number if it has none.
std::string action_text(port::Action action);

class Explanation final : public port::Observer {
public:
    explicit Explanation(Why& lines) : lines_(lines) {}

    void action_entered(port::Action from, port::Action to, u32 argument, std::string_view cause) override;
    void stepped(const port::StepReport& step) override;
    void noted(std::string_view event, port::SurfaceId surface) override;

private:
    void add(std::string line);

    Why& lines_;
    int events_ = 0;
};

}  // namespace lockstep::games::sm64
