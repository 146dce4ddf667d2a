"""Reading a handed-in notebook without running it."""

import json
import re
from pathlib import Path

from treelab.errors import TreelabError
from treelab.exercises.catalogue import LESSON_OF

MOST_MEGABYTES = 200
CHECK = re.compile(r"""\bcheck\(\s*(?:name\s*=\s*)?["'](\w+)""")


def read_code(path: Path) -> list[str]:
    """The source of each code cell. The rest need not be valid, since it is never used."""
    try:
        if not path.is_file():
            raise TreelabError("not a file")
        if path.stat().st_size > MOST_MEGABYTES * 2**20:
            raise TreelabError(f"larger than {MOST_MEGABYTES} MB: clear its outputs")
        cells = json.loads(path.read_bytes())["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except TreelabError:
        raise
    except OSError as error:
        raise TreelabError(f"cannot be read ({error.strerror})") from error
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise TreelabError("not a notebook, or damaged") from error


def lessons_in(cells: list[str]) -> set[int]:
    """The lessons whose exercises the code checks, whatever the file is called."""
    return {LESSON_OF[name] for name in CHECK.findall("\n".join(cells)) if name in LESSON_OF}
