"""openpyxl: fills and styles a workbook, saves it, and reads it back."""
import datetime
import io
import sys

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font


def main(scale: float) -> None:
    book = Workbook()
    sheet = book.active
    for row in range(1, int(4000 * scale)):
        sheet.append([f"item {row % 300}", row, row / 8, datetime.date(2024, row % 12 + 1, 1), f"=B{row}*C{row}"])
        sheet.cell(row, 1).font = Font(bold=row % 2 == 0)
    file = io.BytesIO()
    book.save(file)
    rows = list(load_workbook(file).active.values)
    print(len(rows), sum(row[2] for row in rows), rows[-1])


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)
