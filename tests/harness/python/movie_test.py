"""`Movie`, on our own whole program for the Spectrum."""
import csv
import io
import signal
import unittest
from concurrent.futures import ThreadPoolExecutor

import lockstep
from support import ModuleTest

TOUR = 'demo:two-caverns'
CLOCK = 32957


class Movies(ModuleTest):
    def setUp(self):
        self.movie = lockstep.Movie(TOUR, 'stub')

    def everything(self):
        return self.movie.row, self.movie.fields(), self.movie.memory(0, 65536)

    def test_its_rows_are_those_that_the_program_prints(self):
        rows = list(csv.DictReader(io.StringIO(self.program('run', TOUR, '--on', 'stub'))))
        self.assertEqual((self.movie.game, self.movie.frames, self.movie.warnings), ('manic-miner', len(rows) - 1, []))
        for row in rows:
            if row is not rows[0]:
                self.movie.step()
            fields = {'frame': self.movie.row, **self.movie.fields()}
            self.assertEqual({name: str(fields[name]) for name in row}, row)
        self.assertEqual((self.movie['cavern'], len(self.movie['attributes'])), (1, 512))
        with self.refused('have been played'):
            self.movie.step()

    def test_an_update_can_be_played_again_on_the_reference(self):
        updates = [update for _ in range(self.movie.frames) if (update := self.movie.watch())]
        self.assertEqual(len(updates), self.movie['passes'])
        self.assertEqual({update.exit for update in updates}, {'return', 'portal', 'death'})
        for update in updates:
            self.assertEqual((update.before.step(**update.input), dict(update.before)), (update.exit, update.after))
        self.assertEqual((updates[0].level, updates[0].before.world.game, updates[0].unmodelled),
                         ('the-ledge', 'manic-miner', None))

    def test_an_update_outside_the_model_has_no_start(self):
        *_, update = filter(None, [self.movie.watch(['left']) for _ in range(12)])
        self.assertEqual((update.before, update.unmodelled), (None, 'demo'))

    def test_a_seek_comes_back_to_the_movie_from_anywhere(self):
        self.movie.seek(100)
        expected = self.everything()
        self.movie.seek(300)
        self.movie.seek(60)
        for _ in range(40):
            self.movie.step(['left', 'jump'])
        self.assertNotEqual(self.everything(), expected)
        self.movie.seek(100)
        self.assertEqual(self.everything(), expected)

    def test_a_saved_game_plays_the_same_each_time(self):
        self.movie.seek(50)
        saved, ends = self.movie.save(), []
        for buttons in ['jump'], [], ['jump']:
            self.movie.restore(saved)
            self.assertEqual(self.movie.row, saved.row)
            for _ in range(20):
                self.movie.step(buttons)
            ends.append(self.everything())
        self.assertEqual(ends[0], ends[2])
        self.assertLess(ends[0][1]['y'], ends[1][1]['y'])
        with self.refused('another Movie'):
            lockstep.Movie(TOUR, 'stub').restore(saved)

    def test_memory_is_read_by_address_or_symbol(self):
        self.movie.seek(30)
        clock = self.movie['clock']
        self.assertEqual((self.movie.read(CLOCK, 'u8'), self.movie.read(CLOCK, 'i8')), (clock, clock - 256))
        self.assertEqual(self.movie.memory(CLOCK - 1, 2), bytes([63, clock]))
        self.assertEqual(self.movie.read('start+2', 'u16'), 40190)

    def test_mistakes_are_named_and_change_nothing(self):
        before = self.everything()
        for pattern, mistake in [('did you mean "jump"', lambda: self.movie.step(['jmup'])),
                                 ('a list of names', lambda: self.movie.step('jump')),
                                 ('stick: manic-miner has none', lambda: self.movie.step(stick=(0, 1))),
                                 ('row from 0 to', lambda: self.movie.seek(-1)),
                                 ('did you mean "lives"', lambda: self.movie['lifes']),
                                 ('no 2 bytes at 0xffff', lambda: self.movie.memory(0xFFFF, 2)),
                                 ('^say what is there', lambda: self.movie.read(CLOCK)),
                                 ('no symbol', lambda: self.movie.read('nowhere', 'u8')),
                                 ('absent.rzx', lambda: lockstep.Movie('absent.rzx', 'stub')),
                                 ('does not apply', lambda: lockstep.Movie(TOUR, 'stub', lag='lag.csv'))]:
            with self.subTest(pattern), self.refused(pattern):
                mistake()
        self.assertEqual(self.everything(), before)

    def test_threads_that_share_one_lose_no_frame(self):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: self.movie.step(), range(200)))
        shared = self.everything()
        self.movie.seek(0)
        self.movie.seek(200)
        self.assertEqual(self.everything(), shared)

    def test_it_can_go_on_after_a_signal(self):
        self.movie.seek(self.movie.frames)
        expected = self.everything()
        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, signal.default_int_handler))
        with self.assertRaises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.01)
            while True:
                self.movie.seek(0)
                self.movie.seek(self.movie.frames)
        self.movie.seek(self.movie.frames)
        self.assertEqual(self.everything(), expected)


if __name__ == '__main__':
    unittest.main()
