"""embed.py NAME ORIGIN NM: turns image.bin, and the labels that NM finds in image.out, into image.cpp."""
import subprocess
import sys
from pathlib import Path


def labels(nm: str) -> list[str]:
    listing = subprocess.run([nm, '-n', '--defined-only', 'image.out'], check=True, stdout=subprocess.PIPE, text=True)
    rows = (line.split() for line in listing.stdout.splitlines())
    # The linker's own names start with an underscore or a dot, and MIPS addresses are printed sign-extended.
    return [f'Symbol{{"{name}", 0x{address[-8:]}}}'
            for address, kind, name in rows if kind in 'tT' and name[0].isalpha()]


def main() -> None:
    name, origin, nm = sys.argv[1:]
    code = Path('image.bin').read_bytes()
    Path('image.cpp').write_text(f'''#include <array>
#include "stubs/image.hpp"
namespace lockstep::stubs {{
const Image& {name}() {{
    static constexpr std::array<std::uint8_t, {len(code)}> bytes{{{", ".join(map(str, code))}}};
    static constexpr std::array labels{{{", ".join(labels(nm))}}};
    static constexpr Image image{{{origin}, bytes, labels}};
    return image;
}}
}}
''')


if __name__ == '__main__':
    main()
