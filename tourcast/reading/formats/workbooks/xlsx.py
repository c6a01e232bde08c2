"""The markings of an xlsx workbook."""

import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, iterparse

from tourcast.reading.faults import MAX_SHEET_CELLS, check_limit
from tourcast.reading.formats.workbooks.markings import Markings, shows_percent

WORKBOOK = "xl/workbook.xml"

_STYLES, _LINKS = "xl/styles.xml", "xl/_rels/workbook.xml.rels"
_BUILT_IN_PERCENT = {"9": "0%", "10": "0.00%", "67": "t0%", "68": "t0.00%"}
_FILLED_ROW = re.compile(rb'r="[A-Z]{1,3}(\d+)"[^>]*(?<!/)>')
_FILLED_COLUMN = re.compile(rb'r="([A-Z]{1,3})\d+"[^>]*(?<!/)>')
# A formula that is not followed by a result other than 0. Sheets without one need not be parsed.
_DOUBTFUL_FORMULA = re.compile(rb"f(?:(?<=[/:]f)>|(?<=[<:]f)(?: [^>]*)?/>)(?!\s*<(?:\w+:)?v>(?!0?<))")
_TRUE = ("1", "true")


class XlsxMarkings:
    def __init__(self, file: str, archive: zipfile.ZipFile) -> None:
        self.file, self.archive = file, archive
        workbook = fromstring(archive.read(WORKBOOK))
        targets = {link.get("Id"): link.get("Target", "") for link in fromstring(archive.read(_LINKS))}
        self.parts = {
            sheet.get("name"): "xl/" + targets.get(link, "").removeprefix("/").removeprefix("xl/")
            for sheet in workbook.iterfind(".//{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id")
        }
        self.from_1904 = any(each.get("date1904") in _TRUE for each in workbook.iterfind("{*}workbookPr"))
        # Programs that write formulas without working them out ask for this, and some store 0 meanwhile.
        self.uncalculated = any(each.get("fullCalcOnLoad") in _TRUE for each in workbook.iterfind("{*}calcPr"))
        self.percent_styles = _percent_styles(archive)

    def of_sheet(self, name: str) -> Markings:
        markings = Markings(self.from_1904)
        if (part := self.parts.get(name, "")) not in self.archive.namelist():
            return markings
        content = self.archive.read(part)
        self._check_size(content)
        styles = "|".join(self.percent_styles).encode()
        styled = styles and re.search(rb""" s=["'](?:%b)["']""" % styles, content)
        if styled or "0" in self.percent_styles or _DOUBTFUL_FORMULA.search(content):
            for position, cell in self._cells(part):
                if self._is_unsaved(cell):
                    markings.unsaved.append(position)
                elif cell.get("s", "0") in self.percent_styles:
                    markings.percentages.append(position)
        return markings

    def _check_size(self, content: bytes) -> None:
        """Calamine allocates a sheet's whole rectangle, so one far-off cell must be caught before it loads."""
        height = max(map(int, set(_FILLED_ROW.findall(content))), default=0)
        width = max((_column_number(letters.decode()) for letters in set(_FILLED_COLUMN.findall(content))), default=0)
        check_limit(self.file, height * width, MAX_SHEET_CELLS, "sheet_cells")

    def _cells(self, part: str) -> Iterator[tuple[tuple[int, int], Element]]:
        """Those that hold anything. A row or a cell that gives no position follows the one before it."""
        row = 0
        for _, element in iterparse(self.archive.open(part)):
            if element.tag.endswith("}row"):
                row, column = int(element.get("r", row + 1)), 0
                for cell in element:
                    column = _column_number(cell.get("r", "").rstrip("0123456789")) or column + 1
                    if len(cell):
                        yield (row - 1, column - 1), cell
                element.clear()

    def _is_unsaved(self, cell: Element) -> bool:
        if not cell[0].tag.endswith("}f") or cell.get("t") == "inlineStr":
            return False
        result = cell.findtext("{*}v")
        return result is None or (not result and cell.get("t") != "str") or (result == "0" and self.uncalculated)


def _percent_styles(archive: zipfile.ZipFile) -> set[str]:
    if _STYLES not in archive.namelist():
        return set()
    styles = fromstring(archive.read(_STYLES))
    own = {each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    percent = {number for number, code in (_BUILT_IN_PERCENT | own).items() if shows_percent(code)}
    return {str(at) for at, style in enumerate(styles.iterfind("{*}cellXfs/*")) if style.get("numFmtId") in percent}


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
