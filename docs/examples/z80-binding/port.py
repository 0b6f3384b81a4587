"""A port of ball.s that answers lockstep's requests."""
import json
import sys
from typing import Any

FLOOR = 0xB000
FASTEST = 0x0640


def signed_word(value: int) -> int:
    return (value + 0x8000) % 0x10000 - 0x8000


def move_ball(state: dict[str, int]) -> dict[str, int]:
    speed = min(signed_word(state['speed'] + state['gravity']), FASTEST)
    y = (state['y'] + speed) % 0x10000
    if y < FLOOR:
        return {'y': y, 'speed': speed, 'bounced': 0}
    return {'y': FLOOR, 'speed': -(speed >> 1), 'bounces': (state['bounces'] + 1) % 256, 'bounced': 1}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    if request['op'] == 'hello':
        return {'routines': ['move_ball']}
    return {'state': request['state'] | move_ball(request['state']), 'exit': 'return'}


if __name__ == '__main__':
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line))), flush=True)
