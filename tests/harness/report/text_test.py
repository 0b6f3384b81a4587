"""A user's text stays text: on the terminal, and in JSON, JUnit XML, SVG and HTML."""
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import page_case
from page_case import HOSTILE, HOSTILE_AS_SHOWN, JUMP

NAME_AS_SHOWN = HOSTILE_AS_SHOWN.replace('/', '') + '\ufffd'


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags = []
        self.feed(page.read_text())

    def handle_starttag(self, tag, _):
        self.tags.append(tag)


class UsersText(page_case.PageTest):
    def assert_inert(self, text):
        """Its being decoded at all shows that it is UTF-8."""
        self.assertEqual(re.findall('[\0-\t\v-\x1f\x7f-\x9f\u2028\u202e\uffff]', text), [])

    def assert_shown(self, text, wanted=HOSTILE_AS_SHOWN):
        self.assert_inert(text)
        self.assertIn(wanted, text)

    def assert_page_is_inert(self):
        self.assert_inert(self.page.read_text())
        self.run_lockstep(0, 'test', JUMP, '--report', self.folder / 'plain.html')
        self.assertEqual(Tags(self.page).tags, Tags(self.folder / 'plain.html').tags)

    def test_a_case_s_name_its_about_and_its_level(self):
        case = self.hostile_case()
        junit = self.folder / 'junit.xml'
        [shown] = self.report(1, 'test', case.parent, '--junit', junit)['cases']
        self.assert_shown(self.ran.stdout, NAME_AS_SHOWN)
        self.assertIn(NAME_AS_SHOWN, shown['title'])
        self.assertEqual((shown['about'], shown['film']['world']), (HOSTILE_AS_SHOWN, HOSTILE_AS_SHOWN))
        self.assert_page_is_inert()
        self.assertEqual(ElementTree.parse(junit).find('.//testcase').get('name'), NAME_AS_SHOWN)

        printed = self.run_lockstep(1, 'test', case, '--json').stdout
        self.assert_inert(printed)
        self.assertIn(HOSTILE.replace('/', ''), json.loads(printed)['failures'][0]['case'])
        self.assert_shown(self.run_lockstep(0, 'inspect', case).stdout)
        self.assert_inert(self.run_lockstep(0, 'inspect', case, '--json').stdout)

    def test_a_plot(self):
        for options in [], ['--fields', 'x']:
            self.run_lockstep(0, 'plot', self.hostile_case(), *options, '-o', self.folder / 'plot.svg')
            picture = ElementTree.parse(self.folder / 'plot.svg')
            self.assertEqual({element.tag.split('}')[1] for element in picture.iter()},
                             {'svg', 'title', 'style', 'rect', 'text', 'path', 'g'})
            self.assertEqual(picture.find('.//{*}g/{*}title').text, f'{NAME_AS_SHOWN}: {HOSTILE_AS_SHOWN}')

    def test_a_port_s_skip_and_its_error(self):
        junit = self.folder / 'junit.xml'
        port = self.tampered(f"if op == 'world' and 'level' in request: reply = {{'skip': {HOSTILE!a}}}")
        data = self.report(0, 'test', JUMP, self.hostile_case(), '--on', port, '--junit', junit)
        self.assert_shown(self.ran.stdout)
        self.assertEqual(data['sections'][0]['rows'][1][1], HOSTILE_AS_SHOWN)
        self.assert_page_is_inert()
        self.assertEqual(ElementTree.parse(junit).find('.//skipped').get('message'), HOSTILE_AS_SHOWN)

        port = self.tampered(f"if op == 'step': reply = {{'error': {HOSTILE!a}}}")
        self.assert_shown(self.run_lockstep(2, 'test', JUMP, '--on', port).stderr, HOSTILE_AS_SHOWN.split(r'\x0A')[0])

    def test_a_column_s_name(self):
        name = HOSTILE.replace('\n', '').replace('"', '').replace(';', '').replace(' ', '').lower()
        data = self.report(1, 'compare', *self.traces(f'"{name}"', [1], [2]))
        [column] = data['cases'][0]['film']['columns']
        self.assertIn(r'\u202E', column['name'])
        self.assert_shown(self.ran.stdout, column['name'])
        self.assert_page_is_inert()

    def test_the_names_in_a_binding(self):
        name = json.dumps('<img src=x><!--\x9b\u2028\u202e')  # A binding refuses slashes, quotes and ASCII's controls.
        (self.folder / 'code.bin').write_bytes(b'\x3c\xc9')  # inc a; ret
        binding = self.write('game.toml', f'''format = 1
            name = {name}
            cpu = "z80"
            memory = [{{at = 0x8000, file = "code.bin"}}, {{at = 0xC000, size = 0x4000}}]
            fields = {{{name} = {{type = "u8", register = "a"}}}}
            [routines.{name}]
            entry = 0x8000
            registers = {{sp = 0xFF00}}
            reads = [{name}]
            writes = [{name}]''')
        port = self.write('port.py', f'''import json, sys
for line in sys.stdin:
    print(json.dumps({{'routines': [{name}], 'state': json.loads(line).get('state')}}), flush=True)''')
        shown = r'<img src=x><!--\x9B\u2028\u202E'
        [case] = self.report(1, 'verify', binding, '--port', f'exec:python3 {port}')['cases']
        self.assertEqual((case['title'], case['fields'][1][0]), (f'{shown}/{shown}', shown))
        self.assert_page_is_inert()
        for run in self.ran, self.run_lockstep(0, 'list', binding), self.run_lockstep(0, 'disasm', binding):
            self.assert_shown(run.stdout, shown)


if __name__ == '__main__':
    page_case.main()
