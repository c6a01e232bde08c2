"""Tables for the terminal."""

import io
from collections.abc import Collection, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

_NEVER_WRAPPED = 10_000


def table_lines(rows: Sequence[Sequence[str]], indent: int, right: Collection[int] = ()) -> list[str]:
    """The first row is the headings. Cells are plain text, never markup, and wide scripts line up."""
    columns = (Column(justify="right" if at in right else "left") for at in range(len(rows[0])))
    table = Table(*columns, box=None, show_header=False, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    text = io.StringIO()
    Console(file=text, width=_NEVER_WRAPPED, color_system=None, force_jupyter=False).print(table)
    return [" " * indent + line.rstrip() for line in text.getvalue().splitlines()]
