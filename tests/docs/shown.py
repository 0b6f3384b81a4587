"""What the manual shows: commands, and what they print.

An indented line that starts with a program's name is a command, to run as it stands. It ends with status 0, or 1 if
its comment says "fails". A plain fenced block after it has lines of its output. A command in a `bash` block is for the
reader to adapt.
"""
import re
from dataclasses import dataclass, field

PROGRAM = r'(?:(?:build/)?lockstep|\./dev run|cc|cd|cp|parallel|\(head|z80-unknown-coff-as) '
PIECE = re.compile(rf'^ *```(?P<language>\w*)\n(?P<block>(?s:.*?))^ *```$|^ {{4,}}(?P<command>{PROGRAM}.*)|^#', re.M)


@dataclass
class Command:
    line: str
    prints: list = field(default_factory=list)

    @property
    def status(self):
        return 1 if re.search(r'\s# fails', self.line) else 0

    @property
    def is_synopsis(self):
        return bool(re.search(r'\[(--|[A-Z])', self.line))


def joined(text):
    return re.sub(r'\\\n *', '', text)


def commands_in(text):
    commands = []
    in_this_section = False
    for piece in PIECE.finditer(joined(text)):
        if piece['command']:
            commands.append(Command(piece['command']))
            in_this_section = True
        elif piece['language'] == '' and in_this_section:
            commands[-1].prints += [line.strip() for line in piece['block'].splitlines() if line.strip() != '...']
        elif piece['block'] is None:
            in_this_section = False
    return commands


def blocks_in(text, language):
    return [piece['block'] for piece in PIECE.finditer(text) if piece['language'] == language]


def links_in(text):
    return re.findall(r'\]\((?!https?:)([^)\s]+)\)', re.sub(r'(?s)```.*?```', '', text))


def anchors_in(text):
    headings = re.findall(r'^#+ (.*)', text, re.M)
    return {re.sub(r'[^\w -]', '', heading.lower()).replace(' ', '-') for heading in headings}
