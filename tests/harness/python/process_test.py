"""The module in a program with threads, signals and settings of its own."""
import _thread
import concurrent.futures
import os
import shutil
import signal
import sys
import threading
import time
import unittest

import numpy

import lockstep
from support import FALL, ModuleTest, object_fall, world


class LongCalls(ModuleTest):
    def setUp(self):
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(10**3)  # So another thread runs only if this one gives up the lock.

    def watch(self, native, call, meanwhile):
        """Calls `meanwhile` on another thread during that native function. Returns how that ended, if it was."""
        inside, done, ran, events = False, False, [], []

        def profile(frame, event, function):
            nonlocal inside
            if event.startswith('c_') and function is native:
                inside = event == 'c_call'
                events.append(event)

        def other():
            while not done and not inside:
                time.sleep(0.0002)
            if inside:
                ran.append(meanwhile())
        thread = threading.Thread(target=other)
        thread.start()
        sys.setprofile(profile)
        try:
            call()
        except KeyboardInterrupt:
            pass
        finally:
            sys.setprofile(None)
            inside, done = False, True
            thread.join()
        return events[-1] if ran else None

    def test_they_release_the_lock(self):
        gaps, sonic, native = world('sm64', 'gaps'), lockstep.State(world('sonic1', 'pen')), lockstep._native
        for function, call in [(native.load_world, lambda: world('sonic1', 'loops')),
                               (native.run_file, lambda: lockstep.run('tests/recordings/sonic1/quirks/noise-1.json')),
                               (native.run_inputs, lambda: lockstep.run(sonic, [{'frames': 5000}])),
                               (native.fill_hits, lambda: lockstep.find_floors(gaps, numpy.zeros(10**5), 0, 0)),
                               (native.pedro_json, lambda: lockstep.pedro_spots(gaps)),
                               (native.verify, lambda: lockstep.verify(FALL, object_fall, cases=1000))]:
            with self.subTest(function.__name__):
                self.assertTrue(any(self.watch(function, call, lambda: None) for _ in range(1000)))

    def test_they_can_be_interrupted(self):
        # A job in the background starts with the signal ignored.
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        # Floors and ceilings that cross each other all over the map.
        heights = range(-150, 150)
        vertices = [[x, y * sign, z] for y in heights for x, sign, z in ((-8000, 1, -8000), (0, -1, 8000),
                                                                         (8000, 1, -8000))]
        triangles = [[3 * i, 3 * i + 1 + i % 2, 3 * i + 2 - i % 2] for i in range(len(heights))]
        thicket = lockstep.World(self.json_file(game='sm64', vertices=vertices, triangles=triangles))
        mario, x, native = lockstep.State(world('sm64', 'flat')), numpy.zeros(4 * 10**6), lockstep._native
        for function, call in [(native.run_inputs, lambda: lockstep.run(mario, [{'frames': 10**7, 'buttons': ['z']}])),
                               (native.fill_hits, lambda: lockstep.find_floors(thicket, x, -900, 0)),
                               (native.pedro_json, lambda: lockstep.pedro_spots(thicket)),
                               (native.verify, lambda: lockstep.verify(FALL, object_fall, cases=10**7))]:
            with self.subTest(function.__name__):
                self.assertEqual(self.watch(function, call, _thread.interrupt_main), 'c_exception')


class Threads(ModuleTest):
    def test_one_state_loses_no_step_among_threads(self):
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-6)
        mario = lockstep.State(world('sm64', 'flat'))

        class Yielding:
            def __index__(self):
                time.sleep(0)
                return 0

        def use(_):
            for _ in range(100):
                mario.step(camera_yaw=Yielding())
                mario['hurt_counter'] = Yielding()
                lockstep.run(mario.copy(), [{'frames': 3}])
            return lockstep.verify(FALL, object_fall, original='stub', cases=300).status
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(use, range(4))), ['agree'] * 4)
        self.assertEqual(mario['global_timer'], 400)

    def test_a_program_can_end_while_daemon_threads_are_at_work(self):
        self.python('''if True:
            import threading, time, numpy, lockstep
            mario = lockstep.State(lockstep.World('tests/recordings/sm64/worlds/flat.json'))
            started = threading.Barrier(4)
            def forever(call):
                started.wait()
                while True:
                    call()
            def slow(state):
                while True:
                    time.sleep(0.001)
            for call in (lambda: lockstep.run(mario, [{'frames': 10**7, 'buttons': ['z']}]),
                         lambda: lockstep.World(mario.world.path),
                         lambda: lockstep.verify('sonic1/object_fall', slow)):
                threading.Thread(target=forever, args=[call], daemon=True).start()
            started.wait()
            time.sleep(0.1)''')


class Settings(ModuleTest):
    def test_numpy_is_needed_only_for_arrays(self):
        printed = self.python('''if True:
            import sys
            sys.modules['numpy'] = None
            import lockstep
            gaps = lockstep.World('tests/recordings/sm64/worlds/gaps.json')
            print(lockstep.State('stos-miner').step('jump'), bool(lockstep.pedro_spots(gaps)),
                  lockstep.verify('sonic1/object_fall', dict).status)
            try:
                lockstep.find_floors(gaps, 0, 0, 0)
            except ImportError as error:
                print(error.name)''')
        self.assertEqual(printed.split(), ['return', 'True', 'differ', 'numpy'])

    @unittest.skipUnless(shutil.which('localedef') and os.path.exists('/usr/share/i18n/locales/de_DE'),
                         'the sources of locales are absent')
    def test_a_decimal_comma_does_not_change_what_a_file_means(self):
        folder = self.folder()
        self.output('localedef', '-i', 'de_DE', '-f', 'ISO-8859-1', folder / 'comma')
        printed = self.python('''if True:
            import locale, lockstep
            locale.setlocale(locale.LC_NUMERIC, 'comma')
            print(locale.str(lockstep.run('tests/recordings/sm64/seed/action-1-before-z.json')['x'][0]))''',
                              env=os.environ | {'LOCPATH': str(folder)})
        self.assertEqual(printed, '7,5\n')

    @unittest.skipUnless(os.uname().machine == 'x86_64', 'it sets the bits of MXCSR')
    def test_inexact_floats_are_refused(self):
        printed = self.python('''if True:
            import ctypes, lockstep
            libm, environment = ctypes.CDLL('libm.so.6'), (ctypes.c_uint32 * 8)()
            mario = lockstep.State(lockstep.World('tests/recordings/sm64/worlds/flat.json'))
            libm.fegetenv(environment)
            environment[7] |= 0x8000  # Flush to zero.
            libm.fesetenv(environment)
            for call in mario.step, lambda: lockstep.pedro_spots(mario.world):
                try:
                    call()
                except lockstep.Error as error:
                    print(error)''')
        self.assertEqual(printed.count('would not be exact'), 2)


if __name__ == '__main__':
    unittest.main()
