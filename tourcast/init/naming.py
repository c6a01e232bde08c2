"""The names that a new spec gives to columns and header rows."""

from itertools import chain, count

from tourcast.core.problems import InputError
from tourcast.init.draft import Sections
from tourcast.reading.cells.grid import column_name
from tourcast.reading.checks import is_output_column
from tourcast.reading.layout.header import Header


class ColumnNames:
    """Hands out each name once, and notes in the draft those that are not the file's own."""

    def __init__(self, header: Header, draft: Sections) -> None:
        self.header, self.draft = header, draft
        self.taken: set[str] = set()

    def new(self, name: str) -> str:
        numbered = (f"{name}_{number}" for number in count(2))
        name = next(one for one in chain([name], numbered) if one not in self.taken)
        self.taken.add(name)
        return name

    def of_column(self, at: int, otherwise: str) -> str:
        """The file's own name, unless the column has none or shares it."""
        text = self.header.names[at]
        return self.new(text) if self._is_findable(at) and text not in self.taken else self.alias(otherwise, at)

    def of_key(self, at: int) -> str:
        text = self.header.names[at]
        if not (is_output_column(text) and self._is_findable(at)):
            return self.of_column(at, "series")
        name = self.new(f"{text}_name")
        self.draft.add("columns", name, text)
        return name

    def alias(self, name: str, *columns: int) -> str:
        name = self.new(name)
        self.draft.add("columns", name, [column_name(at) for at in columns])
        return name

    def _is_findable(self, at: int) -> bool:
        text = self.header.names[at]
        try:
            return text != column_name(at) and self.header.find(text) == at
        except InputError:
            return False
