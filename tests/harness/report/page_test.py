"""What --report puts in a page, and what it must leave alone."""
import base64
import csv
import hashlib
import json
import re
import shutil

import page_case
from page_case import CART, COGS, JUMP, PIT, RECORDINGS, TWO_CAVERNS, WALL_KICKS, cells, expand

WRONG_FALL = "if op == 'call': reply['state']['y_speed'] ^= 1"


def section(data, title):
    [found] = [section for section in data['sections'] if section['title'] == title]
    return found.get('items') or found['rows']


def layers(view):
    return {layer['style']: layer['path'] for layer in view['layers']}


class Differences(page_case.PageTest):
    def test_a_film_has_the_recording_and_the_port_on_the_terrain(self):
        data = self.report(1, 'test', JUMP, '--on', self.drifting('y', 9))
        self.assertEqual((data['tone'], data['verdict']), ('bad', 'Differs'))
        film = data['cases'][0]['film']
        with JUMP.with_suffix('.csv').open() as trace:
            heights = [int(row['y']) for row in csv.DictReader(trace)]
        recorded, played = ([int(cell.split('|')[0]) for cell in side] for side in cells(film, 'y'))
        self.assertEqual(recorded, heights)
        self.assertEqual(played, heights[:10] + [y + 1 for y in heights[10:]])
        self.assertEqual(film['frames'][film['mark']], '10')
        self.assertEqual(expand(film['inputs'])[:4], ['', 'nothing held', 'nothing held', 'a'])
        [view] = film['views']
        self.assertEqual(view['tracks'][0][0], [256, 492, [247, 473, 265, 511]])
        self.assertRegex(layers(view)['solid'], r'^M0 512H\d+V528H0z')

    def test_mario_is_seen_from_two_sides_and_willy_with_his_guardians(self):
        mario, willy = self.report(1, 'test', WALL_KICKS, CART, '--on', self.drifting('y', 5))['cases']
        side, top = mario['film']['views']
        self.assertEqual([(view['across'], view['down']) for view in (side, top)], [('z', 'y'), ('x', 'z')])
        self.assertLessEqual({'floor-line', 'wall-line'}, set(layers(side)))
        [view] = willy['film']['views']
        self.assertLessEqual({'solid', 'platform', 'crumbling', 'conveyor', 'item', 'portal'}, set(layers(view)))
        self.assertIn([168, 104, 184, 120], expand(view['others'])[7])

    def test_a_call_has_its_fields_and_its_code_and_so_does_its_saved_case(self):
        port = self.tampered(WRONG_FALL)
        [case] = self.report(1, 'verify', 'sonic1/object_fall', '--original', 'stub', '--port', port, '--cases', 1,
                             '--save', self.folder / 'saved')['cases']
        self.assertIn('last wrote y_speed', next(step for step in case['path'] if step[0] == '>')[-1])
        for film in case['film'], self.film('test', self.folder / 'saved', '--on', port):
            self.assertTrue(film['isCall'])
            self.assertEqual(cells(film, 'y_speed'), (['0|0x0000', '56|0x0038'], ['0|0x0000', '57|0x0039']))

    def test_a_port_that_dies_soon_after_its_difference_still_has_one(self):
        port = self.tampered("if frame > 2: reply['state']['y'] += 1\nif frame == 6: reply = {'error': 'worn'}")
        film = self.film('test', JUMP, '--on', port)
        self.assertEqual((film['frames'][film['mark']], film['frames'][-1]), ('3', '5'))
        port = self.tampered("if frame == 1: reply['state']['x'] += 1\nif frame == 3: reply = {'error': 'worn'}")
        self.run_lockstep(1, 'verify', 'stos-miner', '--port', port)

    def test_a_field_that_the_port_lacks_does_not_part_the_paths(self):
        port = self.tampered("if op == 'step': del reply['state']['anim']; reply['state']['facing'] ^= frame > 12")
        film = self.film('test', CART, '--on', port)
        self.assertIn('facing', film['blamed'])
        self.assertEqual(*film['views'][0]['tracks'])

    def test_a_sensor_that_looks_up_is_drawn_where_it_is(self):
        self.write('call.json', {'format': 1, 'game': 'sonic1', 'routine': 'find_floor',
                                 'world': str(RECORDINGS / 'sonic1/worlds/flat.json'),
                                 'state': {'sensor_x': 40, 'sensor_y': 498 ^ 15, 'upward': 1},
                                 'expect': {'state': {'distance': 999}, 'exit': 'return'}})
        self.assertEqual(self.film('test', self.folder / 'call.json')['views'][0]['tracks'][0][0][:2], [40, 498])

    def test_shrunk_play_goes_on_past_its_difference(self):
        [case] = self.report(1, 'verify', 'tonypa', '--cases', 50, '--port', self.drifting('x', 0))['cases']
        self.assertEqual((case['film']['mark'], len(case['film']['frames'])), (1, 62))
        self.assertIn('its last input is held', case['film']['notes'][0])

    def test_what_is_let_pass_or_not_reported_is_not_shown_as_equal(self):
        port = self.tampered("""if op == 'step':
            state = reply['state']; del state['angle']
            state['x'] += 1; state['x_speed'] += 5; state['y'] += frame > 3""")
        film = self.film('test', JUMP, '--on', port, '--tolerance', 'x=1', '--ignore', 'x_speed')
        self.assertEqual([side[1] for side in cells(film, 'x')], ['256|0x0100', '257|0x0101'])
        self.assertEqual([side[1] for side in cells(film, 'x_speed')], ['0|0x0000', '5|0x0005'])
        self.assertEqual(set(cells(film, 'angle')[1]), {None})
        self.assertEqual({column['name']: column['allowance'] for column in film['columns'] if column['allowance']},
                         {'x': 'tolerance 1', 'x_speed': 'ignored'})

    def test_each_frame_restarts_the_port_in_the_film_too(self):
        port = self.tampered("if frame == 1 and reply['state']['y_speed'] > 0: reply['state']['x'] += 1")
        group, _ = self.report(1, 'test', JUMP, '--on', port, '--each-frame')['cases']
        self.assertRegex(group['heading'], '^An example of group 1')
        recorded, played = cells(group['film'], 'x')
        falling = [int(cell.split('|')[0]) > 0 for cell in cells(group['film'], 'y_speed')[0]]
        self.assertEqual([a != b for a, b in zip(recorded, played)], falling)
        self.assertGreater(sum(falling), 20)

    def test_so_does_a_known_deviation(self):
        known = self.write('known.json', {'format': 1, 'deviations': [{'reason': 'a nudge', 'fields': ['x']}]})
        port = self.tampered("""if op == 'step':
            state = reply['state']; state['x'] += frame == 3; state['y'] += state['y_speed'] > 0""")
        film = self.film('test', JUMP, '--on', port, '--deviations', known)
        self.assertEqual([a != b for a, b in zip(*cells(film, 'x'))][1:10], [False, False, True] * 3)

    def test_a_trace_that_ends_early_or_late(self):
        scenario = self.write('case.json', {'format': 1, 'game': 'stos-miner', 'inputs': [{'frames': 2}]})
        for rows, lacking in (2, 0), (4, 1):
            self.write('case.csv', 'frame,x\n' + ''.join(f'{frame},16\n' for frame in range(rows)))
            film = self.film('test', scenario)
            self.assertEqual([side[film['mark']] is None for side in cells(film, 'x')], [lacking == 0, lacking == 1])

    def test_a_port_that_dies_past_the_difference_only_ends_the_film(self):
        port = self.tampered("if frame > 2: reply['state']['y'] += 1\nif frame == 72: reply = {'error': 'worn'}")
        film = self.film('test', JUMP, '--on', port)
        self.assertEqual(film['frames'][-1], '71')
        self.assertIn('worn', film['notes'][0])

    def test_a_port_that_does_not_repeat_itself_gets_no_film(self):
        once = self.folder / 'once'
        port = self.tampered(f"""import os
if frame == 3 and not os.path.exists('{once}'): reply['state']['y'] += 1; os.mkdir('{once}')""")
        [case] = self.report(1, 'test', JUMP, '--on', port)['cases']
        self.assertEqual(case['fields'][1][0], 'y')
        self.assertNotIn('film', case)
        self.assertIn('did not give the same values', case['noFilm'])

    def test_every_failure_is_listed_though_not_all_are_filmed(self):
        for number in range(210):
            self.write(f'cases/{number}.json', {'format': 1, 'game': 'stos-miner', 'inputs': [{'frames': 1}]})
            self.write(f'cases/{number}.csv', 'frame,x\n0,16\n1,17\n')
        cases = self.report(1, 'test', self.folder / 'cases')['cases']
        self.assertEqual((len(cases), sum('film' in case for case in cases)), (210, 200))
        self.assertEqual(cases[-1]['fields'][1], ['x', '16 (0x00000010)', '17 (0x00000011)', '16 (0x00000010)'])


class Traces(page_case.PageTest):
    def test_values_that_differ_by_bits_are_different_text(self):
        original = ['0,4294967295', '0x7FC00000,16777216', '1,1']
        port = ['-0,4294967294', '0x7FC00001,16777217', '1.00000012,4294967297']
        film = self.film('compare', *self.traces('vel_x,flags', original, port), '--game', 'sm64')
        for name in 'vel_x', 'flags':
            for pair in zip(*cells(film, name)):
                self.assertEqual(len({cell.split('|')[0] for cell in pair}), 2, pair)

    def test_a_long_pair_keeps_the_rows_around_the_difference(self):
        rows = [f'{frame},0,0' for frame in range(2000)]
        film = self.film('compare', *self.traces('x,y,own', rows, rows[:1000] + ['0,0,0'] * 1000))
        self.assertEqual([film['frames'][row] for row in (0, film['mark'], -1)], ['400', '1000', '1300'])
        self.assertIn('400 earlier frames, and the later frames', film['notes'][0])
        self.assertEqual((film['views'][0]['hasTerrain'], film['views'][0]['tracks'][0][0][:2]), (False, [400, 0]))

    def test_the_scenario_beside_the_original_gives_the_terrain(self):
        trace = JUMP.with_suffix('.csv')
        data = self.report(0, 'compare', trace, shutil.copy(trace, self.folder))
        self.assertEqual(data['verdict'], 'Agrees')
        self.assertIn('solid', layers(data['cases'][0]['film']['views'][0]))


class Movies(page_case.PageTest):
    def test_the_page_has_the_counts_of_the_json_and_a_film_that_keeps_to_one_level(self):
        data = self.report(1, 'test', *TWO_CAVERNS, '--frames', '250..330', '--on', self.wrong_at_clock(240), '--json')
        said = json.loads(self.ran.stdout)
        for strip, counts in zip(data['timeline']['strips'], [said['movie'], *said['levels']], strict=True):
            verdicts = [data['timeline']['verdicts'][verdict][0] for _, _, _, verdict, _ in strip['slices']]
            self.assertEqual([verdicts.count(name) for name in ('exact', 'differing')],
                             [counts['exact'], counts['differing']])
        self.assertEqual([row[0] for row in section(data, 'By level')[1:]], ['the-ledge', 'the-spike'])

        film = data['cases'][0]['film']
        self.assertEqual((film['world'], film['frames'][film['mark']]),
                         ('the-spike', str(said['groups'][0]['difference']['frame'])))
        self.assertEqual([row for row, (real, port) in enumerate(zip(*cells(film, 'y'))) if real != port], [2])
        self.assertEqual([int(cell.split('|')[0]) for cell in cells(film, 'clock')[0][:20]], list(range(248, 168, -4)))


class OtherPages(page_case.PageTest):
    def test_agreement_says_what_was_compared_and_what_was_not(self):
        data = self.report(0, 'verify', 'sonic1/object_fall', '--cases', 20, '--ignore', 'x_sub')
        self.assertEqual((data['tone'], data['cases'], data['facts'][0]), ('good', [], ['Original', 'stub']))
        self.assertIn("lockstep's own assembly", section(data, 'The oracle')[0])
        self.assertEqual(section(data, 'Compared')[1][:3], ['sonic1/object_fall', 'm68000', '20'])
        self.assertEqual(section(data, 'Not compared'), ['sonic1/object_fall: x_sub'])

    def test_a_tolerance_is_not_called_agreement(self):
        data = self.report(0, 'compare', *self.traces('own', [1], [2]), '--tolerance', 'own=1')
        self.assertEqual((data['tone'], section(data, 'Within tolerance, but not exact')), ('close', ['own']))

    def test_a_sweep_has_the_rows_of_the_list_and_each_pose_s_triangles(self):
        spots = self.report(0, 'scan', 'pedro', COGS, '--sweep', 'upper.x=290..320:10', '--sweep', 'upper.z=600..600',
                            '--shard', '2/2')['spots']
        header, *rows = (row[:-1] for row in csv.reader(self.ran.stdout.splitlines()))
        self.assertEqual((spots['header'], [row['cells'] for row in spots['rows']]), (header, rows))
        self.assertEqual([pose['name'] for pose in spots['poses']],
                         ['upper.x=300 upper.z=600', 'upper.x=320 upper.z=600'])
        for row in spots['rows']:
            self.assertEqual(row['ceiling'][:2], [int(row['cells'][0]), 600 + 260])

    def test_a_route_ends_at_its_goal_and_no_route_has_a_page_too(self):
        search = ['search', PIT, '-o', self.folder / 'route.json', '--steps', 3000, '--goal']
        data = self.report(0, *search, 'x == 87')
        self.assertEqual(data['verdict'], 'Route found')
        self.assertEqual([cell.split('|')[0] for cell in cells(data['cases'][0]['film'], 'x')[0]],
                         ['75', '79', '83', '87'])
        data = self.report(1, *search, 'x == 87', '--confirm', self.drifting('y', 1))
        self.assertEqual((data['verdict'], data['cases'][0]['film']['mark']), ('Route not confirmed', 2))
        data = self.report(1, *search, 'x < 0')
        self.assertEqual((data['verdict'], len(data['cases'][0]['film']['views'])), ('No route found', 1))


class TheFile(page_case.PageTest):
    def commands(self):
        trace = JUMP.with_suffix('.csv')
        return [(1, 'verify', 'sonic1/object_fall', '--cases', 1, '--port', self.tampered(WRONG_FALL)),
                (0, 'test', JUMP, '--json'),
                (1, 'compare', trace, trace, '--offset', 1),
                (0, 'scan', 'pedro', COGS),
                (0, 'search', PIT, '--goal', 'x == 87', '--steps', 3000, '-o', self.folder / 'route.json')]

    def test_the_status_and_the_output_are_the_same_without_it(self):
        for command in self.commands():
            self.report(*command)
            (self.folder / 'route.json').unlink(missing_ok=True)
            self.assertEqual(self.ran.stdout, self.run_lockstep(*command).stdout)

    def test_a_place_that_will_not_do_is_refused_before_the_run(self):
        places = [self.folder, self.write('file', '') / 'page.html', self.folder / ('long' * 64), '/proc/page.html']
        for (_, *command), place in zip(self.commands(), places * 2):
            run = self.run_lockstep(2, *command, '--report', place)
            self.assertEqual(run.stdout, '')
            self.assertIn('cannot write it', run.stderr)
        self.assertEqual([path.name for path in self.folder.iterdir()], ['file'])

    def test_no_input_is_overwritten_however_it_is_reached(self):
        world = self.write('world.html', (RECORDINGS / 'sonic1/worlds/flat.json').read_text())
        scenario = self.write('case.json', json.loads(JUMP.read_text()) | {'world': world.name})
        trace = self.write('case.csv', JUMP.with_suffix('.csv').read_text())
        log = self.write('log.html', 'frame,x\n0,1\n')
        link = self.folder / 'link.html'
        link.symlink_to(trace)
        before = {path: path.read_text() for path in self.folder.iterdir()}
        for command in [*(['test', self.folder, '--report', path] for path in (world, scenario, trace, link)),
                        ['test', scenario, '--junit', self.page, '--report', self.page],
                        ['compare', trace, log, '--report', log],
                        ['search', PIT, '--goal', 'x == 87', '-o', self.page, '--report', self.page],
                        ['plot', scenario, '-o', world]]:
            self.assertRegex(self.run_lockstep(2, *command).stderr, 'would overwrite|not overwritten')
        self.assertEqual({path: path.read_text() for path in self.folder.iterdir()}, before)

    def test_a_page_that_cannot_be_written_after_all_leaves_the_verdict(self):
        port = self.tampered(f"import os; os.makedirs('{self.page}', exist_ok=True)")
        run = self.run_lockstep(0, 'test', JUMP, '--on', port, '--report', self.page)
        self.assertIn('no report was written', run.stderr)

    def test_its_policy_allows_its_own_scripts_and_styles_and_nothing_else(self):
        self.report(0, 'test', JUMP)
        page = self.page.read_text()
        [policy] = re.findall(r'"Content-Security-Policy"\s+content="(.*?)"', page)
        allowed = {name: sources for name, *sources in map(str.split, policy.split(';'))}
        self.assertEqual((allowed['default-src'], allowed['img-src']), (["'none'"], ['data:']))
        for tag in 'script', 'style':
            texts = re.findall(f'<{tag}>(.*?)</{tag}>', page, re.DOTALL)
            digests = [hashlib.sha256(text.encode()).digest() for text in texts]
            self.assertEqual(allowed[f'{tag}-src'], [f"'sha256-{base64.b64encode(one).decode()}'" for one in digests])
        self.assertEqual(re.findall(r'(?:src|href)="(.*?)"', page), ['data:,'])


if __name__ == '__main__':
    page_case.main()
