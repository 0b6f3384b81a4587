#include "games/sm64/scan/sweep.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "formats/number.hpp"
#include "model/error.hpp"

namespace lockstep::scan {
namespace {

using sm64::Angle;
using sm64::Float;
using sm64::Pose;

struct Property {
    std::string_view name;
    void (*set)(Pose&, int value);
    int highest;
    int usual_step;
};

constexpr int lowest = -0x8000;

template <Float sm64::Vec3::*axis>
constexpr Property coordinate(std::string_view name) {
    return {name, [](Pose& pose, int value) { pose.position.*axis = Float::from_integer(value); }, 0x7FFF, 1};
}

/// The game's sine table ignores an angle's low four bits.
template <Angle Pose::*angle>
constexpr Property turn(std::string_view name) {
    return {name, [](Pose& pose, int value) { pose.*angle = Angle(value); }, 0xFFFF, 16};
}

constexpr std::array properties{coordinate<&sm64::Vec3::x>("x"), coordinate<&sm64::Vec3::y>("y"),
                                coordinate<&sm64::Vec3::z>("z"), turn<&Pose::pitch>("pitch"),
                                turn<&Pose::yaw>("yaw"),         turn<&Pose::roll>("roll")};

[[noreturn]] void refuse(std::string_view range, const std::string& cause) {
    throw Error(fmt::format("--sweep {}: {}", in_quotes(range), cause));
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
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
    for (const auto& [name, value] : pose) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
    }
    return text;
}

Sweep::Axis Sweep::parse(std::string_view text, const sm64::Mesh& mesh) {
    std::string_view rest = text;
    const auto object_name = take_until(rest, ".");
    const auto property_name = take_until(rest, "=");
    const auto first_text = take_until(rest, "..");
    if (!object_name || !property_name || !first_text) {
        refuse(text, "expected OBJECT.PROPERTY=A..B:STEP, as in cog.yaw=0..10922:16");
    }
    if (mesh.objects.empty()) {
        refuse(text, "the world has no objects");
    }
    const auto object = std::ranges::find(mesh.objects, *object_name, &sm64::Object::name);
    if (object == mesh.objects.end()) {
        refuse(text, unknown_name("object", *object_name, names_of(mesh.objects)));
    }
    const auto* const property = std::ranges::find(properties, *property_name, &Property::name);
    if (property == properties.end()) {
        refuse(text, unknown_name("property", *property_name, names_of(properties)));
    }
    const auto number = [&](std::string_view part, std::string_view given, int low, int high) {
        const auto value = parse_decimal_or_hex(trimmed(given));
        if (!value || *value < low || *value > high) {
            refuse(text, fmt::format("expected the {} to be a whole number from {} to {}, found {}", part, low, high,
                                     in_quotes(given)));
        }
        return static_cast<int>(*value);
    };
    const auto before_step = take_until(rest, ":");
    const int first = number("start", *first_text, lowest, property->highest);
    const int last = number("end", before_step.value_or(rest), first, property->highest);
    const int step = before_step ? number("step", rest, 1, 0x10000) : property->usual_step;
    return {fmt::format("{}.{}", object->name, property->name),
            as_unsigned(object - mesh.objects.begin()),
            property->set,
            first,
            step,
            as_unsigned((last - first) / step + 1)};
}

Sweep::Sweep(std::span<const std::string> ranges, const sm64::Mesh& mesh) {
    for (const std::string& range : ranges) {
        Axis axis = parse(range, mesh);
        if (std::ranges::count(axes_, axis.name, &Axis::name) != 0) {
            refuse(range, axis.name + " is swept twice");
        }
        if (poses_ *= axis.count; poses_ > most_poses) {
            refuse(range, fmt::format("that makes {} poses, past the limit of {}", poses_, most_poses));
        }
        axes_.push_back(std::move(axis));
    }
}

std::vector<Setting> Sweep::settings(std::size_t pose) const {
    std::vector<Setting> settings;
    std::size_t poses_per_step = poses_;
    for (const Axis& axis : axes_) {
        poses_per_step /= axis.count;
        settings.push_back({axis.name, axis.first + axis.step * static_cast<int>(pose / poses_per_step % axis.count)});
    }
    return settings;
}

sm64::Mesh Sweep::posed(sm64::Mesh mesh, std::size_t pose) const {
    const std::vector<Setting> values = settings(pose);
    for (std::size_t i = 0; i < axes_.size(); ++i) {
        axes_[i].set(mesh.objects[axes_[i].object].pose, values[i].value);
    }
    return mesh;
}

}  // namespace lockstep::scan
