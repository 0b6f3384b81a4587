"""The Python module against the program and against Python loops, by CPU time.

    ./dev build && ./dev python && PYTHONPATH=build/python /usr/bin/python3 tests/benchmarks/python_module.py
"""
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy

import lockstep
from object_fall import object_fall

ROOT = Path(__file__).resolve().parents[2]
WORLDS = ROOT / 'tests/recordings/sm64/worlds'


def rate(count: int, work: Callable[[], object]) -> float:
    """The best of three, with the time of child processes."""
    def seconds() -> float:
        before = sum(os.times()[:4])
        work()
        return sum(os.times()[:4]) - before
    return count / min(seconds() for _ in range(3))


def show(name: str, measured: float, baseline_name: str, baseline: float) -> None:
    print(f'{name:<28}{measured:>14,.0f}/s{measured / baseline:>10.2f} x {baseline_name} ({baseline:,.0f}/s)')


def program(*arguments: object) -> None:
    subprocess.run([ROOT / 'build/lockstep', *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def frames(folder: Path) -> None:
    count, stick = 300_000, (0, 127)
    scenario = folder / 'walk.json'
    scenario.write_text(json.dumps({'format': 1, 'game': 'sm64', 'world': str(WORLDS / 'flat.json'),
                                    'inputs': [{'frames': count, 'stick': stick}]}))

    def step() -> None:
        mario = lockstep.State(lockstep.World(WORLDS / 'flat.json'))
        for _ in range(count):
            mario.step(stick=stick)
    baseline = rate(count, lambda: program('run', scenario))
    show('step, frames', rate(count, step), '`lockstep run`', baseline)
    show('run, frames', rate(count, lambda: lockstep.run(scenario)), '`lockstep run`', baseline)


def floors() -> None:
    world = lockstep.World(WORLDS / 'gaps.json')
    x, y, z = numpy.random.default_rng(1).uniform(-4000, 4000, (3, 1_000_000)).astype(numpy.float32)
    looped = rate(10_000, lambda: [lockstep.find_floors(world, x[i], y[i], z[i]) for i in range(10_000)])
    batched = rate(20 * len(x), lambda: [lockstep.find_floors(world, x, y, z).height[0] for _ in range(20)])
    show('find_floors, points', batched, 'a call a point', looped)


def cases() -> None:
    count, target = 100_000, 'sonic1/object_fall'
    side = 'exec:' + shlex.join([sys.executable, str(Path(__file__).with_name('object_fall.py'))])

    def verify() -> None:
        assert lockstep.verify(target, lambda sonic: (object_fall(sonic), 'return'), cases=count)
    baseline = rate(count, lambda: program('verify', target, '--port', side, '--cases', count, '--threads', 1))
    show('verify, cases', rate(count, verify), 'the same port by exec:', baseline)


if __name__ == '__main__':
    with tempfile.TemporaryDirectory() as scratch:
        frames(Path(scratch))
    floors()
    cases()
