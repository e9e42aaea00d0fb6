"""csv, datetime, decimal and formatting: a ledger read, grouped and printed as a table."""
import csv
import io
import sys
import textwrap
from collections import defaultdict
from datetime import date, timedelta
from decimal import Decimal
from pathlib import PurePosixPath

CENT = Decimal("0.01")


def write_ledger(rows: int, seed: int) -> str:
    out = io.StringIO()
    writer = csv.DictWriter(out, ["day", "account", "amount", "note"])
    writer.writeheader()
    for _ in range(rows):
        seed = seed * 48271 % 2147483647
        writer.writerow({
            "day": date(2024, 1, 1) + timedelta(days=seed % 366), "account": f"/costs/{('rent', 'food', 'travel')[seed % 3]}/{seed % 4}",
            "amount": f"{seed % 90000 / 100:.2f}", "note": 'paid "in full", late' if seed % 9 == 0 else "",
        })
    return out.getvalue()


def report(ledger: str) -> str:
    totals: dict[tuple[str, str], list[Decimal]] = defaultdict(list)
    for row in csv.DictReader(io.StringIO(ledger)):
        day = date.fromisoformat(row["day"])
        amount = Decimal(row["amount"]) * (Decimal("1.2") if day.weekday() >= 5 else 1)
        totals[day.strftime("%Y-%m"), PurePosixPath(row["account"]).parent.name].append(amount.quantize(CENT))
    lines = [
        "{:<8} {:<7} {:>12,} {:>9.2f}".format(month, kind.capitalize(), sum(amounts), sum(amounts) / len(amounts))  # noqa: UP032
        for (month, kind), amounts in sorted(totals.items())
    ]
    return textwrap.fill(" ".join(lines), 70)


def main(scale: float) -> None:
    print([report(write_ledger(2000, seed)) for seed in range(1, int(110 * scale) + 2)][-1][:140])


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)
