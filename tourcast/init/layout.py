"""Working out, with no spec, how a table is laid out."""

from functools import reduce

import numpy as np

from tourcast.core.arrays import Array
from tourcast.core.messages import Message
from tourcast.core.timeline import DAILY, WEEKLY
from tourcast.init import vocabulary
from tourcast.init.continuity import check_one_run, check_years_run
from tourcast.init.draft import Sections
from tourcast.init.keys import KeyCandidate, choose_keys
from tourcast.init.measures import OFTEN
from tourcast.init.naming import ColumnNames
from tourcast.init.periods import MONTH, WHOLE, YEAR, choose_period_columns, counted_like, counting_days, part_given
from tourcast.reading.cells.day_text import counted_by
from tourcast.reading.cells.grid import Cells, Grid, column_name
from tourcast.reading.cells.labels import words
from tourcast.reading.cells.period_text import any_period
from tourcast.reading.faults import file_fault
from tourcast.reading.layout.header import Header
from tourcast.reading.layout.new_headers import NewHeader, new_headers
from tourcast.reading.layout.shape import Shape
from tourcast.reading.layout.table import block_headings
from tourcast.reading.records.period_columns import counts_per_year

_FEW_MEASURES = 3
_MOST_KEY_COLUMNS = 100


def guess_layout(grid: Grid, shape: Shape, draft: Sections) -> None:
    _Layout(grid, shape, draft).guess()


class _Layout:
    def __init__(self, grid: Grid, shape: Shape, draft: Sections) -> None:
        self.grid, self.shape = grid, shape
        self.header = Header(grid, shape.above, shape.period_rows)
        self.body = grid.cells(np.arange(max(shape.above) + 1, grid.height))
        self.numeric = self.body.numeric
        self.rows = np.arange(self.header.main + 1, grid.height)
        """The body, and any headings just above it."""
        self.down = choose_period_columns(self.header, shape, self.body)
        self.draft = draft
        self.names = ColumnNames(self.header, self.draft)

    def guess(self) -> None:
        for at, part in self.down.items():
            check_one_run(self.header, at, self.body)
            if part == YEAR:
                check_years_run(self.grid.file, self.header.names[at], self._column(at))
        mostly_numbers = self.numeric.sum(0) * 2 > (self.body.filled & ~self.body.figures).sum(0)
        numeric = np.flatnonzero(mostly_numbers).tolist()
        dating = {*self.down, *counting_days(self.header, self.body).values()}
        measures = [at for at in numeric if at not in dating and not self._describes_rows(at)]
        measures = [at for at in measures if vocabulary.is_observation(self.header.names[at])][:1] or measures
        self.draft.series["period"] = [self._period_name(at, part) for at, part in self.down.items()]
        self.draft.period_parts = set(self.down.values())
        if self.shape.period_rows or self._series_run_across(measures):
            self._wide(set() if self.shape.period_rows else set(numeric) - set(measures))
        else:
            self._long(measures)

    def _wide(self, describing: set[int]) -> None:
        block = self.header.figure_columns({*self.down, *self.shape.period_columns, *describing})[0]
        self._need(block.tolist())
        series = self.draft.series
        series["value"] = self.names.new("value")
        parts = {row: part_given(self.header.texts[row][at] for at in block) for row in self.shape.period_rows}
        parts |= self._days_across(block, self.draft.period_parts | set(parts.values()))
        self.draft.period_parts |= set(parts.values())
        series["keys"] = self._keys(block.tolist(), [])
        for row in self.header.levels(block):
            name = self.names.new(parts.get(row, "series"))
            series["period" if row in parts else "keys"].append(name)
            self.draft.data.setdefault("across", []).append(name)
        self.draft.layout = Message(
            "init.facts.periods_across" if self.shape.period_rows else "init.facts.series_across"
        )

    def _days_across(self, block: Array, parts: set[str]) -> dict[int, str]:
        """The header row that numbers the days of the months, or the weeks of the years, that the table names."""
        row, wanted = self.header.main, DAILY if MONTH in parts else WEEKLY
        texts = [self.header.texts[row][at] for at in block]
        if WHOLE in parts or not all(text.isdecimal() and len(text) <= 2 for text in texts):
            return {}
        numbers = np.repeat(list(map(int, texts)), self.numeric[:, block].sum(0))
        return {row: wanted.noun} if counted_like(numbers) == wanted.noun else {}

    def _long(self, measures: list[int]) -> None:
        self._need(measures)
        names, counts = self.header.names, [at for at in measures if not self._negatives(at)] or measures
        best = max(vocabulary.interest(names[at]) for at in measures)
        value = max(
            measures if best > 0 else counts,
            key=lambda at: (vocabulary.interest(names[at]), at in counts, self._variety(at)),
        )
        # A column of few distinct numbers may be a key.
        others = [
            at
            for at in measures
            if at != value and (self._variety(at) * 3 > len(self.rows) or vocabulary.interest(self.header.names[at]))
        ]
        self.draft.series["value"] = self.names.of_column(value, "value")
        self.draft.series["keys"] = self._keys([value], others)
        self.draft.other_measures = [names[at] for at in others]
        self.draft.layout = Message("init.facts.long")

    def _need(self, columns: list[int]) -> None:
        if not columns:
            raise file_fault(self.grid.file, "no_numbers")

    def _column(self, at: int) -> Cells:
        return self.grid.cells(self.rows, [at])

    def _variety(self, at: int) -> int:
        return len(np.unique(self.body.codes[self.numeric[:, at], at]))

    def _negatives(self, at: int) -> int:
        return int((np.fmin(*self.body.numbers.by_mark.values())[self.body.codes[:, at]] < 0).sum())

    def _is_row_number(self, at: int) -> bool:
        return at == 0 and self.header.names[0] == column_name(0) and self._variety(0) == len(self.numeric)

    def _describes_rows(self, at: int) -> bool:
        """A column of numbers that are no measure: a code, a row number, or the period over again."""
        name = self.header.names[at]
        if vocabulary.interest(name):
            return False
        repeats_period = at in self.shape.period_columns or (counts_per_year(name) and self._variety(at) <= 12)
        return repeats_period or vocabulary.is_code(name) or vocabulary.is_remark(name) or self._is_row_number(at)

    def _series_run_across(self, measures: list[int]) -> bool:
        """Several columns of numbers are series, unless their names say that they are different measures."""
        measures = [at for at in measures if self._variety(at) > 1] or measures
        names = [self.header.names[at] for at in measures]
        if len(measures) < 2 or (any(map(vocabulary.is_value, names)) and len(set(names)) == len(names)):
            return False
        if self._has_side_measure(measures):
            return False
        scores = [vocabulary.interest(name) for name in names]
        alike = sum(score >= max(scores) - 1 for score in scores) / len(scores)
        if max(scores) <= 0 or alike == 1 or (alike > 0.5 and len(scores) > _FEW_MEASURES):
            return True
        return len(self.header.levels(np.array(measures))) > 1

    def _has_side_measure(self, measures: list[int]) -> bool:
        """A column that dips below zero, as a correction does, counts something else than the columns that never do.
        That holds where there are few of them, or where the series already run down. Changes dip more often."""
        dipping = [at for at in measures if 0 < self._negatives(at) <= max(OFTEN * len(self.rows), 2)]
        if not 0 < len(dipping) < len(measures):
            return False
        has_labels = any((self.body.filled & ~self.body.figures)[:, at].mean() > 0.5 for at in self._beside_periods())
        one_level = len(self.header.levels(np.array(measures))) == 1
        return one_level and (has_labels or len(measures) <= _FEW_MEASURES)

    def _beside_periods(self) -> list[int]:
        return [at for at in range(self.grid.width) if at not in (*self.down, *self.shape.period_columns)]

    def _keys(self, block: list[int], measures: list[int]) -> list[str]:
        figures = self.grid.cells(self.rows, block)
        period, dated = self._period_codes()
        labels = [self._column(at) for at in range(block[0])]
        headers = new_headers(self.header, figures, labels, [self._column(at) for at in self.down])
        rows = figures.numeric.any(1) & dated & (self.rows > max(self.shape.above)) & self._in_first_table(headers)
        used = {*self.down, *block, *measures}
        if vocabulary.is_observation(self.header.names[block[0]]):  # in SDMX, what follows only describes the figure
            used |= set(range(block[0], self.grid.width))
        if self.shape.period_rows:  # flags lie among the periods, and past them a wider table may lie further down
            beyond = (at for at in range(block[-1], self.grid.width) if not self.header.texts[self.header.main][at])
            used |= {*range(block[0], block[-1]), *(at for at in beyond if self.numeric[:, at].any())}
        free = [at for at in range(self.grid.width) if at not in used and not self._is_row_number(at)]
        candidates = [KeyCandidate(self.header.names[at], (at,), self._column(at)) for at in free[:_MOST_KEY_COLUMNS]]
        headings = KeyCandidate("", (), block_headings(self.grid, self.rows, figures))
        keys = choose_keys(candidates, headings, period, rows) if rows.any() else []
        chosen = {at for key in keys for at in key.columns} | set(self.shape.period_columns)
        self.draft.unused = [
            one.name
            for one in candidates
            if one.columns[0] not in chosen and not one.obscurity and len(np.unique(one.cells.codes[rows])) > 1
        ]
        for key in keys:
            if key.obscurity == 2 and vocabulary.is_other_period(key.name):
                raise file_fault(self.grid.file, "periods_too_short", name=key.name)
        return [self._key_name(key, rows, self._title(headers)) for key in keys]

    def _in_first_table(self, headers: list[NewHeader]) -> Array:
        """A table further down is told from this one by its own header or its own year, and not by a key."""
        has_year = bool(self.draft.period_parts & {WHOLE, YEAR})
        starts = [each.start for each in headers if each.shift and not (each.is_repeat and has_year)]
        return self.rows < min(starts, default=self.grid.height)

    def _title(self, headers: list[NewHeader]) -> str:
        """Where each table has a title over its header, the first one's, which lies above the rows that are read."""
        if not any(each.shift for each in headers):
            return ""
        above = (list(filter(None, self.header.texts[row])) for row in self.header.rows if row < self.header.main)
        return next(reversed([texts[0] for texts in above if len(texts) == 1]), "")

    def _period_codes(self) -> tuple[Array, Array]:
        """For each row a number that stands for its period, and whether it has one."""
        if not self.down:
            return np.zeros(len(self.rows), dtype=int), np.ones(len(self.rows), dtype=bool)
        first, *others = map(self._column, self.down)
        parts = [any_period(label) for label in first.labels]
        # The year may be written only where it changes.
        year = first.relabelled([str(part.year) if part and part.year else "" for part in parts]).carried()
        cells = reduce(Cells.joined, others or [first])
        dated = np.array([bool(label) and not vocabulary.is_whole(label) for label in cells.labels])
        return year.joined(cells).codes[:, 0], dated[cells.codes[:, 0]]

    def _period_name(self, at: int, part: str) -> str:
        if part in (DAILY.noun, WEEKLY.noun) and not counted_by(self.header.names[at]):
            return self.names.alias(part, at)  # only its name makes a number a day or a week
        # Above a stack of metadata, the corner cell describes its row, not its column.
        if len(self.shape.above) > 2 and not vocabulary.is_period(self.header.names[at]):
            return self.names.alias(part, at)
        return self.names.of_column(at, part)

    def _key_name(self, key: KeyCandidate, rows: Array, title: str) -> str:
        says_period = words(key.name) in ("time", "period", "year", "time period") or key.name.isdecimal()
        names_the_top = self.shape.period_rows and says_period
        if not key.columns:
            name = self.draft.data["headings"] = self.names.new("group")
        elif len(key.columns) > 1 or names_the_top:
            name = self.names.alias("series", *key.columns)
        else:
            name = self.names.of_key(key.columns[0])
        if key.carried:
            self.draft.data.setdefault("carry_down", []).append(name)
        if not key.columns and title and not key.cells.filled[rows].all():
            self.draft.add("rename", name, {"": title})
        elif not key.cells.filled[rows].all():
            # Where a file has a column for each level of a hierarchy, a blank stands for the level above.
            self.draft.add("rename", name, {"": "All"})
            self.draft.doubts["rename"] = Message("init.doubts.blank_labels", name=name)
        return name
