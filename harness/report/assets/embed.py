"""embed.py OUTPUT: puts the files of this folder into C++, as ../src/assets.hpp declares them."""
import base64
import hashlib
import re
import sys
from pathlib import Path

FOLDER = Path(__file__).parent


def read(name: str) -> str:
    return (FOLDER / name).read_text(encoding='utf-8')


def whole_page() -> str:
    """page.html with its styles and scripts in place, and their hashes as all that its policy allows."""
    page = read('page.html')
    for tag, link in ('style', r'<link rel="stylesheet" href="(.+?)">'), ('script', r'<script src="(.+?)"></script>'):
        hashes = []
        for match in re.finditer(link, page):
            text = read(match[1])
            page = page.replace(match[0], f'<{tag}>{text}</{tag}>')
            hashes.append(f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'")
        page = page.replace(f'@{tag}s@', ' '.join(hashes))
    return page


def definition(name: str, text: str) -> str:
    data = text.encode()
    return f'''std::string_view {name}() {{
    static constexpr unsigned char bytes[]{{{", ".join(map(str, data))}}};
    return {{reinterpret_cast<const char*>(bytes), sizeof bytes}};
}}
'''


def main() -> None:
    functions = definition('page', whole_page()) + definition('plot_style', read('inks.css') + read('plot.css'))
    Path(sys.argv[1]).write_text(f'#include "assets.hpp"\nnamespace lockstep::report::assets {{\n{functions}}}\n')


if __name__ == '__main__':
    main()
