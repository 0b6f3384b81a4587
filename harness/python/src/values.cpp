#include "values.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "formats/logged_value.hpp"
#include "formats/number.hpp"

namespace lockstep::python {
namespace {

// A cast makes a signalling NaN quiet, so a NaN's sign and payload are moved by hand.
constexpr std::uint32_t float_sign = 0x80000000;
constexpr std::uint32_t float_infinity = 0x7F800000;
constexpr std::uint32_t float_payload = 0x007FFFFF;
constexpr std::uint32_t float_quiet = 0x00400000;
constexpr std::uint64_t double_infinity = 0x7FF0000000000000;
constexpr unsigned further_payload_bits = 29;

double widened(Value value) {
    const auto bits = static_cast<std::uint64_t>(value);
    if (!std::isnan(to_float(value))) {
        return to_float(value);
    }
    return std::bit_cast<double>((bits & float_sign) << 32U | double_infinity |
                                 (bits & float_payload) << further_payload_bits);
}

Value narrowed(double number) {
    if (!std::isnan(number)) {
        return from_float(static_cast<float>(number));
    }
    const auto bits = std::bit_cast<std::uint64_t>(number);
    const std::uint64_t payload = bits >> further_payload_bits & float_payload;
    return static_cast<Value>((bits >> 32U & float_sign) | float_infinity | (payload != 0 ? payload : float_quiet));
}

py::object value_object(Type type, Value value) {
    return type == Type::f32 ? py::object(py::float_(widened(value))) : py::object(py::int_(value));
}

/// An object as each kind of number that it is.
struct Number {
    std::optional<bool> truth;
    std::optional<Value> integer;
    std::optional<double> real;
};

/// NumPy's scalars are told by their buffers, which needs no NumPy and keeps a float32's bits.
Number number_of(py::handle object) {
    if (PyBool_Check(object.ptr())) {
        return {.truth = object.ptr() == Py_True};
    }
    if (PyFloat_Check(object.ptr())) {
        return {.real = PyFloat_AsDouble(object.ptr())};
    }
    if (!PyLong_Check(object.ptr()) && PyObject_CheckBuffer(object.ptr()) != 0) {
        const py::buffer_info scalar = py::reinterpret_borrow<py::buffer>(object).request();
        if (scalar.ndim != 0) {
            return {};
        }
        if (scalar.format == "?") {
            return {.truth = *static_cast<const char*>(scalar.ptr) != 0};
        }
        if (scalar.format == "f") {
            std::uint32_t bits = 0;
            std::memcpy(&bits, scalar.ptr, sizeof bits);
            return {.real = widened(bits)};
        }
        if (scalar.format == "d" || scalar.format == "e") {
            return {.real = object.cast<double>()};
        }
    }
    if (PyIndex_Check(object.ptr()) == 0) {
        return {};
    }
    int overflow = 0;
    const Value integer = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
    if (integer == -1 && PyErr_Occurred() != nullptr) {
        throw py::error_already_set();
    }
    return overflow == 0 ? Number{.integer = integer} : Number{};
}

[[noreturn]] void expected(std::string_view what, py::handle found) {
    throw Error(fmt::format("expected {}, found {}", what, shown(found)));
}

Value float_value(py::handle object, Bounds bounds) {
    const Number number = number_of(object);
    if (number.integer) {
        return from_float(static_cast<float>(*number.integer));
    }
    if (number.real) {
        const Value value = narrowed(*number.real);
        if (bounds == Bounds::open || std::isfinite(to_float(value)) || !std::isfinite(*number.real)) {
            return value;
        }
    }
    if (const std::string_view text = PyUnicode_Check(object.ptr()) ? text_of(object, "bits") : "";
        text.starts_with("0x")) {
        if (const auto bits = parse_float(text)) {
            return from_float(*bits);
        }
    }
    expected(R"(a number that a 32-bit float can hold, or its bits as in "0x3F800000")", object);
}

Value integer_value(py::handle object, const Field& field, Bounds bounds) {
    const Range limits = accepted_range(field);
    const bool is_text = PyUnicode_Check(object.ptr());
    const auto bits = is_text && bounds != Bounds::open ? parse_hex(text_of(object, "hex"), field) : std::nullopt;
    if (is_text && !bits && !field.names.empty()) {
        const std::string_view name = text_of(object, "a name");
        const auto named = std::ranges::find(field.names, name, &NamedValue::name);
        if (named == field.names.end()) {
            throw Error(unknown_name(field.name, name, names_of(field.names)));
        }
        return named->value;
    }
    Number number = bits ? Number{.integer = bits} : number_of(object);
    if (number.truth && limits.low == 0 && limits.high == 1) {
        return *number.truth ? 1 : 0;
    }
    if (number.real && std::trunc(*number.real) == *number.real && std::abs(*number.real) < 0x1p63) {
        number.integer = static_cast<Value>(*number.real);
    }
    if (number.integer && (bounds == Bounds::open || limits.contains(*number.integer))) {
        return bounds == Bounds::open ? *number.integer : with_own_sign(field, *number.integer);
    }
    expected(bounds == Bounds::open ? "a whole number of at most 64 bits"
                                    : fmt::format("a whole number from {} to {}", limits.low, limits.high),
             object);
}

Values field_values(py::handle object, const Field& field, Bounds bounds) {
    Values values;
    const auto add = [&](py::handle item) {
        try {
            values.push_back(field.type == Type::f32 ? float_value(item, bounds) : integer_value(item, field, bounds));
        } catch (const Error& error) {
            const std::string index = field.count == 1 ? "" : fmt::format("[{}]", values.size());
            throw Error(fmt::format("{}{}: {}", field.name, index, error.what()));
        }
    };
    if (field.count == 1) {
        add(object);
        return values;
    }
    if (PySequence_Check(object.ptr()) != 0 && !py::hasattr(object, "keys") && py::len(object) == field.count) {
        for (const py::handle item : py::tuple(py::reinterpret_borrow<py::object>(object))) {
            add(item);
        }
    }
    if (values.size() != field.count) {
        throw Error(
            fmt::format("{}: expected a sequence of {} numbers, found {}", field.name, field.count, shown(object)));
    }
    return values;
}

/// Nothing else can change the copy while it is read.
py::dict copy_of(py::handle mapping) {
    if (!PyDict_Check(mapping.ptr()) && !py::hasattr(mapping, "keys")) {
        expected("a dict", mapping);
    }
    py::dict copy;
    if (PyDict_Update(copy.ptr(), mapping.ptr()) != 0) {
        throw py::error_already_set();
    }
    return copy;
}

std::uint32_t button_bit(const Game& game, py::handle object) {
    const std::string_view name = text_of(object, "a button's name");
    const auto known = std::ranges::find(game.buttons, name);
    if (known == game.buttons.end()) {
        throw Error(unknown_name("button", name, {game.buttons.begin(), game.buttons.end()}));
    }
    return 1U << (known - game.buttons.begin());
}

std::uint32_t button_bits(const Game& game, py::handle buttons) {
    if (PyUnicode_Check(buttons.ptr())) {
        return button_bit(game, buttons);
    }
    // Going through {"a": False} would press A.
    if (PyList_Check(buttons.ptr()) == 0 && PyTuple_Check(buttons.ptr()) == 0 &&
        (py::hasattr(buttons, "keys") || !py::isinstance<py::iterable>(buttons))) {
        expected("a list of the buttons that are held", buttons);
    }
    std::uint32_t bits = 0;
    for (const py::handle button : buttons) {
        bits |= button_bit(game, button);
    }
    return bits;
}

InputRun input_run_of(const Game& game, py::handle run) {
    static const Field frames{.name = "frames", .range = Range{0, most_frames}, .type = Type::u32};
    const py::dict axes = copy_of(run);
    const py::object count = axes.attr("pop")("frames", 1);
    const py::object buttons = axes.attr("pop")("buttons", py::tuple());
    const Input input = input_of(game, buttons, axes, {"frames", "buttons"});
    return {static_cast<std::size_t>(field_values(count, frames, Bounds::checked)[0]), input};
}

}  // namespace

py::object field_object(const Field& field, std::span<const Value> state) {
    if (field.count == 1) {
        return value_object(field.type, state[field.slot]);
    }
    py::list items(field.count);
    for (std::size_t i = 0; i < field.count; ++i) {
        items[i] = value_object(field.type, state[field.slot + i]);
    }
    return items;
}

py::dict input_object(const Game& game, const Input& input) {
    py::list held;
    for (std::size_t button = 0; button < game.buttons.size(); ++button) {
        if (input.holds(button)) {
            held.append(game.buttons[button]);
        }
    }
    py::dict object;
    object["buttons"] = held;
    const Values axes(input.axes.begin(), input.axes.end());
    for (const Field& axis : game.axes) {
        object[axis.name.c_str()] = field_object(axis, axes);
    }
    return object;
}

std::string path_of(py::handle path) {
    PyObject* bytes = nullptr;
    if (PyUnicode_FSConverter(path.ptr(), &bytes) == 0) {
        throw py::error_already_set();
    }
    return py::reinterpret_steal<py::bytes>(bytes);
}

py::object path_object(const std::filesystem::path& path) {
    return path.empty() ? py::object(py::none()) : py::bytes(path.string());
}

std::string shown(py::handle object) {
    return py::module_::import("reprlib").attr("repr")(object).cast<std::string>();
}

std::string_view text_of(py::handle object, std::string_view what) {
    if (!PyUnicode_Check(object.ptr())) {
        expected(what, object);
    }
    Py_ssize_t size = 0;
    const char* text = PyUnicode_AsUTF8AndSize(object.ptr(), &size);
    if (text == nullptr) {
        throw py::error_already_set();
    }
    return {text, static_cast<std::size_t>(size)};
}

Assignments read_assignments(py::handle mapping, const Fields& fields, Bounds bounds) {
    Assignments assignments;
    for (const auto& [key, value] : copy_of(mapping)) {
        const Field& field = field_named(fields, text_of(key, "a field's name"));
        if (std::ranges::count(assignments, &field, &Assignment::field) != 0) {
            throw Error(field.name + ": it is given twice");
        }
        assignments.push_back({&field, field_values(value, field, bounds)});
    }
    return assignments;
}

Input input_of(const Game& game, py::handle buttons, const py::dict& axes,
               std::initializer_list<std::string_view> other_keys) {
    Input input{button_bits(game, buttons)};
    for (const auto& [key, object] : axes) {
        const std::string_view name = text_of(key, "a key");
        const Field* axis = game.axes.find(name);
        if (axis == nullptr) {
            std::vector<std::string_view> keys = names_of(game.axes);
            keys.insert(keys.begin(), other_keys);
            throw Error(unknown_name("key", name, keys));
        }
        std::size_t slot = axis->slot;
        for (const Value value : field_values(object, *axis, Bounds::checked)) {
            input.axes.at(slot++) = static_cast<std::int32_t>(value);
        }
    }
    return input;
}

std::vector<InputRun> input_runs_of(const Game& game, const py::iterable& runs) {
    std::vector<InputRun> all;
    std::size_t total = 0;
    for (const py::handle run : runs) {
        try {
            all.push_back(input_run_of(game, run));
        } catch (const Error& error) {
            throw Error(fmt::format("inputs[{}]: {}", all.size(), error.what()));
        }
        if (total += all.back().frames; std::max(total, all.size()) > most_frames) {
            throw Error(fmt::format("the inputs go past the limit of {} frames a scenario", most_frames));
        }
        if (PyErr_CheckSignals() != 0) {
            throw py::error_already_set();
        }
    }
    return all;
}

}  // namespace lockstep::python
