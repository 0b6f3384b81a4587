#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "formats/number.hpp"
#include "moves.hpp"
#include "search/scan.hpp"

namespace lockstep::search {
namespace {

[[noreturn]] void refuse_range(std::string_view range, const std::string& cause) {
    throw Error(fmt::format("--sweep {}: {}", in_quotes(range), cause));
}

/// Takes what comes before `mark`, and the mark, off the front of `text`. Nothing if there is no mark.
std::optional<std::string_view> take_until(std::string_view& text, std::string_view mark) {
    const std::size_t place = text.find(mark);
    if (place == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view before = text.substr(0, place);
    text.remove_prefix(place + mark.size());
    return trimmed(before);
}

/// Angles are often written in hexadecimal.
std::optional<std::int64_t> parse_decimal_or_hex(std::string_view text) {
    const bool negative = text.starts_with('-');
    const std::string_view digits = text.substr(negative ? 1 : 0);
    if (!digits.starts_with("0x") && !digits.starts_with("0X")) {
        return parse_integer(text);
    }
    const auto size = parse_all<std::uint32_t>(digits.substr(2), 16);
    if (!size) {
        return std::nullopt;
    }
    return negative ? -std::int64_t{*size} : std::int64_t{*size};
}

}  // namespace

std::string pose_text(std::span<const Setting> pose) {
    std::string text;
    for (const Setting& setting : pose) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", setting.name, setting.value);
    }
    return text;
}

Sweep::Axis Sweep::parse(std::string_view text) const {
    std::string_view rest = text;
    const auto object_name = take_until(rest, ".");
    const auto property_name = take_until(rest, "=");
    const auto first_text = take_until(rest, "..");
    if (!object_name || !property_name || !first_text) {
        refuse_range(text, "expected OBJECT.PROPERTY=A..B:STEP, as in cog.yaw=0..10922:16");
    }
    const std::vector<std::string> objects = scans_->objects_in(world_);
    const std::vector<PoseProperty>& properties = scans_->properties;
    if (objects.empty()) {
        refuse_range(text, "the world has no objects");
    }
    const auto object = std::ranges::find(objects, *object_name);
    if (object == objects.end()) {
        refuse_range(text, unknown_name("object", *object_name, {objects.begin(), objects.end()}));
    }
    const auto property = std::ranges::find(properties, *property_name, &PoseProperty::name);
    if (property == properties.end()) {
        refuse_range(text, unknown_name("property", *property_name, names_of(properties)));
    }
    const auto number = [&](std::string_view part, std::string_view given, Value low, Value high) {
        const auto value = parse_decimal_or_hex(trimmed(given));
        if (!value || *value < low || *value > high) {
            refuse_range(text, fmt::format("expected the {} to be a whole number from {} to {}, found {}", part, low,
                                           high, in_quotes(given)));
        }
        return *value;
    };
    const auto before_step = take_until(rest, ":");
    const Value first = number("start", *first_text, property->range.low, property->range.high);
    const Value last = number("end", before_step.value_or(rest), first, property->range.high);
    const Value step = before_step ? number("step", rest, 1, 0x10000) : property->usual_step;
    return {{fmt::format("{}.{}", *object, property->name), static_cast<std::size_t>(object - objects.begin()),
             static_cast<std::size_t>(property - properties.begin()), first},
            step,
            static_cast<std::size_t>((last - first) / step + 1)};
}

Sweep::Sweep(std::span<const std::string> ranges, const Game& game, World world)
    : scans_(game.scans), world_(std::move(world)) {
    for (const std::string& range : ranges) {
        const Axis axis = parse(range);
        if (std::ranges::any_of(axes_, [&](const Axis& other) { return other.first.name == axis.first.name; })) {
            refuse_range(range, axis.first.name + " is swept twice");
        }
        if (poses_ *= axis.count; poses_ > most_poses) {
            refuse_range(range, fmt::format("that makes {} poses, past the limit of {}", poses_, most_poses));
        }
        axes_.push_back(axis);
    }
}

std::vector<Setting> Sweep::settings(std::size_t pose) const {
    std::vector<Setting> settings;
    std::size_t poses_per_step = poses_;
    for (const Axis& axis : axes_) {
        poses_per_step /= axis.count;
        settings.emplace_back(axis.first).value += axis.step * static_cast<Value>(pose / poses_per_step % axis.count);
    }
    return settings;
}

World Sweep::posed(std::size_t pose) const {
    if (!moves_anything() && scans_->moving_in(world_).empty()) {
        return world_;
    }
    const std::vector<Setting> values = settings(pose);
    try {
        World world = scans_->posed(world_, values);
        world.about +=
            (world.about.empty() ? "With " : ", with ") + (values.empty() ? "all held still" : pose_text(values));
        world.path.clear();
        return world;
    } catch (const std::invalid_argument& refusal) {
        throw Error(fmt::format("{}: with {}: {}", world_.path.string(), pose_text(values), refusal.what()));
    }
}

}  // namespace lockstep::search
