"""Scenes, worlds that move, and functions that are ports of part of Mario."""
import pickle
import unittest

import lockstep
from support import ModuleTest, world

SQUARE = {'vertices': [[-900, 0, -900], [-900, 0, 900], [900, 0, 900], [900, 0, -900]],
          'triangles': [[0, 1, 2], [0, 2, 3]]}
COIN = {'name': 'coin', 'interaction': 'coin', 'value': 1}


def whole_port(state, input, world, scene=None):
    mario = lockstep.State(world, **state)
    try:
        return mario, mario.step(scene=scene, **input)
    except lockstep.Stopped as stopped:
        return {}, stopped.exit


class Scenes(ModuleTest):
    def lift(self):
        lift = {'name': 'lift', 'position': [0, 50, 0], 'velocity': [2, 0, 0], **SQUARE}
        return lockstep.World(self.json_file(game='sm64', objects=[lift], **SQUARE))

    def test_a_moving_world_carries_him(self):
        mario = lockstep.State(self.lift(), y=50)
        mario.step()
        self.assertEqual((mario['platform'], mario.scene.data()['objects'][0]['position']), (0, [4, 50, 0]))
        self.assertIn('platform', mario.scene.kinds)
        self.assertEqual(mario.scene.arrays()['platforms'].shape, (1, 13))
        twin = mario.copy()
        mario.step()
        twin.step(scene=lockstep.Scene(twin.world, **twin.scene.data()))
        self.assertEqual((mario['x'], mario), (2, twin))

    def test_a_scene_lasts_for_one_frame(self):
        mario = lockstep.State(world('sm64', 'flat'), health=1000)
        coin = lockstep.Scene(mario.world, actors=[COIN])
        self.assertEqual((coin.kinds, pickle.loads(pickle.dumps(coin)).data()), (['coin'], coin.data()))
        mario.step(scene=coin)
        mario.step()
        self.assertEqual((mario['health'], mario['heal_counter']), (1128, 2))

    def test_bad_scenes_are_refused(self):
        flat = world('sm64', 'flat')
        with self.refused('did you mean "actors"'):
            lockstep.Scene(flat, actor=[COIN])
        with self.refused('another World'):
            lockstep.State(self.lift()).step(scene=lockstep.Scene(flat))
        with self.refused('has no scenes'):
            lockstep.Scene(world('manic-miner', 'flat'))
        self.assertIsNone(lockstep.State('stos-miner').scene)

    def test_a_function_gets_scenes_or_worlds_in_them(self):
        for scenes in False, True:
            check = lockstep.verify('sm64/frame', whole_port, world=self.lift(), cases=600, groups='all', kinds='all',
                                    scenes=scenes)
            self.assertTrue(check, str(check))
            self.assertEqual(check.not_compared, [])

    def test_a_function_that_ignores_its_scene_is_blamed(self):
        def still(state, input, world, scene):
            return whole_port(state, input, world, lockstep.Scene(world, **scene.data() | {'platforms': []}))
        check = lockstep.verify('sm64/frame', still, world=self.lift(), groups='all', kinds='all', scenes=True)
        self.assertIn('platform', check.difference['kinds'])
        check = lockstep.verify('sm64/frame', still, world=self.lift(), cases=2000, kinds=['object'], scenes=True)
        self.assertTrue(check, str(check))
        self.assertIn('kind platform', check.not_ported)

    def test_a_function_that_declares_nothing_gets_the_fields_of_the_first_release(self):
        def old(state, input, world):
            self.assertEqual(len(state), 50)
            return whole_port(state, input, world)
        check = lockstep.verify('sm64/frame', old, cases=3000)
        self.assertTrue(check, str(check))


if __name__ == '__main__':
    unittest.main()
