"""Loads dirty orders with the standard library alone, and prints the good rows and the keys of the others as JSON."""

import csv
import datetime
import json
import re
import sys

NAMES = ["id", "customer", "quantity", "note", "day"]
CUSTOMERS = 50


def csv_records(file):
    """Gives each record's text, and its fields unless they do not parse."""
    lines = []

    def noted():
        for line in file:
            lines.append(line)
            yield line

    reader = csv.reader(noted(), strict=True)
    next(reader)
    while True:
        lines.clear()
        try:
            row = dict(zip(NAMES, next(reader), strict=True))
        except StopIteration:
            return
        except (csv.Error, ValueError):
            row = None
        yield "".join(lines), row and {name: value or None for name, value in row.items()}


def json_records(file):
    for line in file:
        try:
            yield line, json.loads(line)
        except ValueError:
            yield line, None


def checked(text, row):
    text.encode()  # Fails on the surrogates that stand for bytes which are not UTF-8.
    datetime.date.fromisoformat(row["day"])
    row |= {name: int(row[name]) for name in NAMES[:3]}
    if row["customer"] >= CUSTOMERS or not 1 <= row["quantity"] <= 99:
        raise ValueError(text)
    return row


path = sys.argv[1]
good, rejected = {}, []
with open(path, newline="\n", errors="surrogateescape") as file:
    for text, row in (csv_records if path.endswith(".csv") else json_records)(file):
        key = int(re.search(r"\d+", text)[0])
        try:
            if key in good:
                raise ValueError(text)
            good[key] = checked(text, row)
        except (TypeError, ValueError):
            rejected.append({"id": key})
json.dump({"clean": list(good.values()), "rejected": rejected}, sys.stdout)
