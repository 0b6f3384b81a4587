"""The least that a port in Python can be: sonic1/object_fall over the protocol."""
import json
import sys


def word(value: int) -> int:
    return (value + 0x8000) % 0x10000 - 0x8000


def object_fall(sonic: dict[str, int]) -> dict[str, int]:
    for axis in 'xy':
        pixels, sonic[axis + '_sub'] = divmod(sonic[axis + '_sub'] + 256 * sonic[axis + '_speed'], 0x10000)
        sonic[axis] = word(sonic[axis] + pixels)
    sonic['y_speed'] = word(sonic['y_speed'] + 0x38)
    return sonic


if __name__ == '__main__':
    for request in map(json.loads, sys.stdin):
        hello = request['op'] == 'hello'
        reply = {'routines': ['object_fall']} if hello else {'state': object_fall(request['state']), 'exit': 'return'}
        sys.stdout.write(json.dumps(reply) + '\n')
        sys.stdout.flush()
