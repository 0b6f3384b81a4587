"""The pages in headless Chromium. Any message in its console fails the test."""
import csv

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By

import page_case
from chromium import chromium, set_screen, settle
from page_case import CART, COGS, HOSTILE_AS_SHOWN, JUMP, PIT, RECORDINGS, TWO_CAVERNS, WALL_KICKS


class InChromium(page_case.PageTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(chromium())

    def tearDown(self):
        self.assertEqual(self.browser.get_log('browser'), [])

    def open(self, status, *arguments):
        self.report(status, *arguments)
        set_screen(self.browser, 1400, 1000)
        self.browser.get(self.page.as_uri())
        settle(self.browser)
        self.assertEqual(self.browser.execute_script("return performance.getEntriesByType('resource')"), [])

    def one(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return self.browser.execute_script(
            'return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)', selector)

    def click(self, text):
        self.browser.find_element(By.XPATH, f'//button[.="{text}"] | //label[.="{text}"]').click()
        settle(self.browser)

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def middle(self, selector):
        box = self.one(selector).rect
        return box['x'] + box['width'] / 2, box['y'] + box['height'] / 2

    def assert_at(self, selector, place):
        for got, wanted in zip(self.middle(selector), place):
            self.assertAlmostEqual(got, wanted, delta=2)

    def test_a_difference_opens_on_its_frame_and_the_slider_and_keys_move_it(self):
        self.open(1, 'test', JUMP, '--on', self.drifting('y', 9))
        with JUMP.with_suffix('.csv').open() as trace:
            y = int(list(csv.DictReader(trace))[10]['y'])
        self.assertEqual(self.texts('output b, .flag text, .differs th, .differs .value'),
                         ['frame 10: first difference', 'Frame 10', 'y', str(y), str(y + 1)])
        self.assert_at('.map .now.series-0', self.middle('.flag circle'))
        self.press(Keys.LEFT)
        self.assertEqual(self.texts('output b, .differs'), ['Frame 9'])
        self.one('input[type=range]').send_keys(Keys.END, Keys.LEFT)
        self.assertEqual(self.texts('output b'), ['Frame 71'])
        self.assertAlmostEqual(self.middle('.map .now.series-0')[1] + 20 * self.one('.map .body').rect['height'] / 38,
                               self.one('.map .solid').rect['y'], delta=3)
        self.press('m')
        self.assertEqual(self.texts('output b'), ['Frame 10'])
        self.click('y_speed')
        self.assertEqual(self.texts('figcaption b'), ['y', 'y_speed'])
        self.assertEqual(self.one('.plot .bars').get_attribute('d').count('M'), 63)

    def test_values_that_differ_by_bits_never_look_the_same(self):
        original = ['0,1', '0x7FC00000,9007199254740992', '1,0.1', 'inf,1e400', '5,5']
        port = ['-0,2', '0x7FC00001,9007199254740993', '1.00000012,0.10000000000000000001', '-inf,2e400', '5,5']
        self.open(1, 'compare', *self.traces('x,own', original, port), '--game', 'sm64')
        for _ in range(4):
            values = self.texts('.differs .value')
            self.assertEqual([len(set(pair)) for pair in (values[:2], values[2:])], [2, 2], values)
            self.assertEqual(['\u2260' in text for text in self.texts('.readout')], [True, True])
            self.press(Keys.RIGHT)
        self.assertEqual(self.texts('.differs'), [])
        self.assertEqual(self.one('.plot .bars').get_attribute('d').count('M'), 4)

    def test_a_failure_is_chosen_from_the_list(self):
        self.open(1, 'test', JUMP, WALL_KICKS, CART, '--on', self.drifting('y', 5))
        for number, case in (2, WALL_KICKS), (3, CART), (1, JUMP):
            self.one(f'nav a[href="#{number}"]').click()
            settle(self.browser)
            self.assertEqual(self.texts('article h2'), [str(case)])
            if case == WALL_KICKS:
                self.click('Top view')
                self.assertEqual(self.texts('.axis'), ['x \u2192', 'z \u2193'])

    def test_a_port_that_flies_off_the_map(self):
        port = self.tampered("if frame > 3: reply['state'].update(x=[3e38, '0x7FC00000', -2e9][frame % 3], y=1e9)")
        self.open(1, 'test', WALL_KICKS, '--on', port)
        for button in 'Whole path', 'Close-up', 'The difference', '\u2192', '\u2192':
            self.click(button)
        self.assertEqual(self.texts('output b'), ['Frame 6'])

    def test_a_call_shows_the_instruction_to_blame(self):
        port = self.tampered("if op == 'call' and 'state' in reply: reply['state']['y'] ^= 1")
        self.open(1, 'verify', 'manic-miner/move_willy', '--original', 'stub', '--port', port, '--cases', 5)
        self.assertEqual(self.texts('input, .differs th, .flag text'), ['after the call', 'y'])
        self.assertTrue(self.one('.map .solid').is_displayed())
        self.open(1, 'verify', 'sonic1/object_fall', '--original', 'stub', '--port', port, '--cases', 5)
        self.assertIn('last wrote y', self.one('.blamed').text)

    def test_the_map_and_the_table_of_spots_are_tied_both_ways(self):
        self.open(0, 'scan', 'pedro', RECORDINGS / 'sm64/worlds/gaps.json')
        rows = list(csv.DictReader(self.ran.stdout.splitlines()))
        self.click('x')
        self.click('x')
        self.assertEqual(self.texts('.spot td:nth-child(4)')[:10],
                         sorted((row['x'] for row in rows), key=int, reverse=True)[:10])
        self.one('.spot').click()
        first = self.texts('[aria-selected=true] td')
        self.assertIn(f'at x {first[3]}, z {first[5]}', self.one('.details').text)
        self.click('Close-up')
        place = self.middle('.flag circle')
        self.assert_at('.map', place)

        picture = self.one('.map > svg')
        ActionChains(self.browser).drag_and_drop_by_offset(picture, 40, 30).perform()
        self.assert_at('.flag circle', (place[0] + 40, place[1] + 30))
        ActionChains(self.browser).scroll_from_origin(ScrollOrigin.from_element(picture), 0, -277).perform()
        settle(self.browser)
        self.assert_at('.flag circle', (place[0] + 80, place[1] + 60))

        self.click('Whole level')
        x, y = self.middle('.flag circle')
        self.one('.spot-table').send_keys(Keys.DOWN * 15)
        self.assertNotEqual(self.texts('[aria-selected=true] td')[3], first[3])
        ActionChains(self.browser).move_to_element_with_offset(picture, x - place[0], y - place[1]).click().perform()
        self.assert_at('.flag circle', (x, y))
        self.assertTrue(self.one('[aria-selected=true]').is_displayed())
        self.click('Close-up')
        self.click('only those in view')
        self.assertIn(len(self.texts('.spot')), range(1, len(rows) // 2))

    def test_a_long_sweep_stays_light_and_says_what_it_left_out(self):
        self.open(0, 'scan', 'pedro', COGS, '--sweep', 'upper.yaw=0..65535:8')
        self.assertRegex(self.one('.notes').text, r'^[\d,]+ rows did not fit')
        self.browser.execute_script('arguments[0].scrollTop = 1e9', self.one('.spot-table'))
        settle(self.browser)
        poses = self.texts('.spot td:first-child')
        self.assertLess(len(poses), 60)
        self.assertGreater(int(poses[-1]), 60000)

    def test_so_does_a_dense_world(self):
        side = 224
        corners = [(a, a + side + 1) for row in range(side) for a in range(row * (side + 1), row * (side + 1) + side)]
        world = self.write('dense.json', {
            'format': 1, 'game': 'sm64',
            'vertices': [[-7000 + 60 * x, 0, -7000 + 60 * z] for z in range(side + 1) for x in range(side + 1)],
            'triangles': [triangle for a, b in corners for triangle in ([a, b, a + 1], [a + 1, b, b + 1])]})
        self.open(0, 'scan', 'pedro', world)
        self.assertRegex(self.one('.notes').text, r'^The map leaves out the [\d,]+ smallest triangles')
        self.assertLess(self.page.stat().st_size, 2_200_000)

    def test_a_route_s_inputs_move_the_slider(self):
        self.open(0, 'search', PIT, '--goal', 'y > 225 and airborne == 0', '-o', self.folder / 'route.json')
        self.one('.inputs button').click()
        self.assertEqual(self.texts('h1, output b'), ['\u2713Route found', 'Frame 1'])

    def test_a_movie_s_timeline_names_the_frame_under_the_pointer(self):
        self.open(1, 'test', *TWO_CAVERNS, '--frames', '0..100', '--on', self.wrong_at_clock(200))
        [frame] = self.texts('output b')
        ActionChains(self.browser).move_to_element(self.one('.whole path.differing')).perform()
        self.assertEqual(self.texts('.timeline .readout'), [f'{frame} in the-ledge: 1 differing'])
        self.one('.timeline button:has(.differing)').click()
        self.assertEqual((len(self.texts('.faded')), len(self.texts('.exact.faded'))), (1, 1))

    def test_a_movie_that_agrees_has_a_strip_for_each_level(self):
        self.open(0, 'test', *TWO_CAVERNS)
        self.assertEqual(self.texts('h1, .strip .name, path.differing'),
                         ['\u2713Agrees', 'demo:two-caverns', 'the-ledge', 'the-spike'])

    def test_a_user_s_text_stays_text(self):
        self.open(1, 'test', self.hostile_case())
        self.assertEqual(self.texts('img, .about'), [HOSTILE_AS_SHOWN])

    def test_no_page_is_wider_than_a_telephone(self):
        for command in [(1, 'test', WALL_KICKS, self.hostile_case(), '--on', self.drifting('y', 5)),
                        (0, 'verify', 'sonic1', '--cases', 10), (0, 'scan', 'invisible-walls', COGS),
                        (0, 'test', *TWO_CAVERNS),
                        (1, 'search', PIT, '--goal', 'x < 0', '--steps', 1000, '-o', self.folder / 'route.json')]:
            self.open(*command)
            set_screen(self.browser, 375, 700, 'dark')
            settle(self.browser)
            self.assertLessEqual(self.browser.execute_script('return document.documentElement.scrollWidth'), 375)


if __name__ == '__main__':
    page_case.main()
