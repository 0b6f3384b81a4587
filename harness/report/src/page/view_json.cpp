// Terrain, as the page's map takes it.
#include "page/page.hpp"

namespace lockstep::report {

std::string box_json(const art::Box& box) {
    return fmt::format("[{:.10g},{:.10g},{:.10g},{:.10g}]", box.left, box.top, box.right, box.bottom);
}

std::string layers_json(const art::Sketch& sketch) {
    return json_array(sketch.layers(), [](const auto& layer) {
        return JsonObject()
            .text("style", art::style_of(layer.first))
            .text("meaning", art::meaning_of(layer.first))
            .text("path", layer.second)
            .str();
    });
}

JsonObject view_json(const Artist& artist, const art::Camera& camera, const art::Sketch& sketch) {
    const art::Axes axes = art::axes_of(camera.view);
    JsonObject json;
    json.text("name", camera.view == art::View::top ? "Top" : "Side").text("caption", art::caption_of(camera));
    json.text("across", axes.across).text("down", axes.down).plain("inverted", axes.inverted);
    json.raw("stature", fmt::to_string(artist.traits().stature)).raw("window", box_json(camera.window));
    json.raw("layers", layers_json(sketch)).plain("leftOut", sketch.left_out());
    return json;
}

}  // namespace lockstep::report
