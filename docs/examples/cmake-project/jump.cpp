// Mario jumps with A held, and this prints his height until he lands.
#include <iostream>

#include <lockstep/sm64/step.hpp>

int main() {
    using namespace lockstep::sm64;

    const World world({.vertices = {{-4000, 0, -4000}, {0, 0, 4000}, {4000, 0, -4000}}, .triangles = {{{0, 1, 2}}}});
    State mario = standing_at({0, 0, 0});
    do {
        if (step(mario, world, {.buttons = Bits<Button>::of(Button::a)}).exit != Exit::returned) {
            return 1;
        }
        std::cout << mario.pos.y.value() << '\n';
    } while (mario.action == Action::jump);
}
