"""The markings of an ods workbook."""

import re
import zipfile
from itertools import product
from xml.etree.ElementTree import Element, fromstring

from tourcast.reading.faults import MAX_SHEET_CELLS, check_limit
from tourcast.reading.formats.workbooks.markings import Markings

CONTENT = "content.xml"

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_FROM_1904 = re.compile(rb"<table:null-date [^>]*1904-01-01")


class OdsMarkings:
    def __init__(self, file: str, archive: zipfile.ZipFile) -> None:
        content = archive.read(CONTENT)
        self.file, self.from_1904 = file, bool(_FROM_1904.search(content))
        marked = b"percentage" in content or b":formula=" in content
        tables = fromstring(content).iter(f"{_TABLE}table") if marked else ()
        self.tables = {table.get(f"{_TABLE}name"): table for table in tables}

    def of_sheet(self, name: str) -> Markings:
        markings, rows = Markings(self.from_1904), range(0)
        for row in self.tables[name].iter(f"{_TABLE}table-row") if name in self.tables else ():
            rows, columns = _following(rows, row, "rows"), range(0)
            for cell in row:
                columns = _following(columns, cell, "columns")
                unsaved = cell.get(f"{_TABLE}formula") and not cell.get(_VALUE_TYPE) and not len(cell)
                if unsaved or cell.get(_VALUE_TYPE) == "percentage":
                    check_limit(self.file, rows.stop * columns.stop, MAX_SHEET_CELLS, "sheet_cells")
                    (markings.unsaved if unsaved else markings.percentages).extend(product(rows, columns))
        return markings


def _following(before: range, element: Element, unit: str) -> range:
    """The rows or columns that an element stands for: one element may be repeated."""
    return range(before.stop, before.stop + int(element.get(f"{_TABLE}number-{unit}-repeated", 1)))
