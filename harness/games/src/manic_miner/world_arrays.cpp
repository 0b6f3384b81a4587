#include "manic_miner/game.hpp"
#include "manic_miner/machine/memory_map.hpp"
#include "world_array.hpp"

namespace lockstep::games::manic_miner {
namespace {

/// A row for each slot, which begins with whether the slot is used.
template <class Item, std::size_t count>
WorldArray slots_array(std::string name, const std::array<std::optional<Item>, count>& slots, const auto& row) {
    return world_array(std::move(name), slots,
                       [&](const std::optional<Item>& slot) { return row(slot.has_value(), slot.value_or(Item{})); });
}

}  // namespace

std::vector<WorldArray> world_arrays(const World& world) {
    const auto& cavern = world.as<Cavern>();
    const port::Conveyor& conveyor = cavern.conveyor;
    const port::WillyStart& willy = cavern.willy;
    WorldArray attributes = world_array("attributes", cavern.attributes);
    attributes.shape = {port::rows, port::columns};
    const auto item_row = [](bool used, const port::Placed& item) {
        return row_of(used, item.x, item.y, item.attribute);
    };
    const auto horizontal_row = [](bool used, const port::HorizontalGuardian& each) {
        return row_of(used, each.start.x, each.start.y, each.start.frame, each.min_x, each.max_x, each.slow,
                      each.attribute);
    };
    const auto vertical_row = [](bool used, const port::VerticalGuardian& each) {
        return row_of(used, each.start.x, each.start.y, each.start.frame, each.start.dy, each.min_y, each.max_y,
                      each.attribute);
    };
    const auto item_shifts = [](bool /*used*/, const port::Placed& item) {
        return row_of(item.page_shift.attribute, item.page_shift.pixels);
    };
    const auto horizontal_extras = [](bool /*used*/, const port::HorizontalGuardian& each) {
        return row_of(each.min_y.value_or(each.start.y), each.max_y.value_or(each.start.y), each.page_shift.attribute,
                      each.page_shift.pixels);
    };
    const port::Placed& portal = cavern.portal;
    const u16 portal_pixels = cavern.portal_pixel_address.value_or(pixel_address(cell_at(portal.x, portal.y)));
    const auto tile_of = [&](const TileKind& kind) { return cavern.tiles.*kind.tile; };
    return {world_array("cavern_number", row_of(cavern.cavern_number)),
            attributes,
            world_array("tile_attributes", tile_kinds, [&](const TileKind& kind) { return tile_of(kind).attribute; }),
            world_array("tile_pixels", tile_kinds, [&](const TileKind& kind) { return tile_of(kind).pixels; }),
            world_array("conveyor", row_of(conveyor.direction, conveyor.x, conveyor.y, conveyor.length)),
            slots_array("items", cavern.items, item_row),
            world_array("portal", row_of(portal.x, portal.y, portal.attribute)),
            world_array("willy", row_of(willy.cell_x, willy.y, willy.anim, willy.facing)),
            world_array("air", row_of(cavern.air)),
            world_array("clock", row_of(cavern.clock)),
            slots_array("horizontal_guardians", cavern.horizontal_guardians, horizontal_row),
            slots_array("vertical_guardians", cavern.vertical_guardians, vertical_row),
            world_array("willy_sprites", cavern.willy_sprites),
            world_array("guardian_sprites", cavern.guardian_sprites),
            world_array("eugene_sprite", cavern.eugene_sprite),
            world_array("item_pixels", cavern.item_pixels),
            world_array("picture", cavern.picture),
            world_array("conveyor_page_shift", row_of(conveyor.pixel_page_shift)),
            slots_array("item_page_shifts", cavern.items, item_shifts),
            slots_array("horizontal_extras", cavern.horizontal_guardians, horizontal_extras),
            world_array("portal_extras", row_of(portal.page_shift.attribute, portal_pixels)),
            world_array("portal_sprite", cavern.portal_sprite)};
}

}  // namespace lockstep::games::manic_miner
