"""The markings of an xls workbook."""

import io

from tourcast.reading.faults import damage_reported
from tourcast.reading.formats.workbooks.markings import Markings, shows_percent


class XlsMarkings:
    def __init__(self, file: str, raw: bytes) -> None:
        import xlrd

        self.file = file
        with damage_reported(file, "workbook", Exception):  # xlrd has no one kind of error for a damaged file
            self.book = xlrd.open_workbook(
                logfile=io.StringIO(),
                file_contents=raw,
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
                ignore_workbook_corruption=True,
            )
        percent = {key for key, each in self.book.format_map.items() if shows_percent(each.format_str or "")}
        self.percent_styles = {
            style.xf_index for style in self.book.xf_list if style.format_key in percent and not style.is_style
        }

    def of_sheet(self, name: str) -> Markings:
        markings = Markings(from_1904=bool(self.book.datemode))
        if self.percent_styles and name in self.book.sheet_names():
            with damage_reported(self.file, "workbook", Exception):
                sheet = self.book.sheet_by_name(name)
            markings.percentages = [
                (row, column)
                for row in range(sheet.nrows)
                for column in range(sheet.row_len(row))
                if sheet.cell_xf_index(row, column) in self.percent_styles
            ]
        return markings
