"""Answers the requests of outside-engine.ts with PyIceberg."""

import json
import sys
import traceback
from pathlib import Path

from pyiceberg.catalog.memory import InMemoryCatalog
from pyiceberg.expressions import EqualTo, GreaterThanOrEqual, IsNull, LessThan

from exact_values import exact_values

COMPARISONS = {"equal": EqualTo, "less": LessThan, "atLeast": GreaterThanOrEqual}


def rows_of(scan):
    return scan.to_arrow().sort_by("id")


def contents_of(rows):
    return {"names": rows.column_names, "columns": [exact_values(column) for column in rows.columns]}


def ids_of(table, *row_filter):
    return rows_of(table.scan(*row_filter, selected_fields=("id",)))["id"].to_pylist()


def filter_of(rows, column, operator, row):
    if operator == "isNull":
        return IsNull(column)
    return COMPARISONS[operator](column, rows[column][row].as_py())


def answer(catalog, folder, filters, appends):
    name = "_".join(Path(folder).parts[-2:])
    table = catalog.register_table(("tests", name), f"{folder}/metadata/v1.metadata.json")
    snapshots = [rows_of(table.scan(snapshot_id=snapshot.snapshot_id)) for snapshot in table.snapshots()]
    rows = rows_of(table.scan())
    filtered = [ids_of(table, filter_of(rows, **one)) for one in filters]
    if appends:
        table.append(rows.slice(0, 1))
    return {
        "snapshots": list(map(contents_of, snapshots)),
        "current": contents_of(rows),
        "filtered": filtered,
        "idsAfterAppend": ids_of(table),
    }


def main(requests):
    catalog = InMemoryCatalog("tests", warehouse=str(requests.parent))
    catalog.create_namespace("tests")
    answers = []
    for request in json.loads(requests.read_text()):
        try:
            answers.append(answer(catalog, **request))
        except Exception:
            answers.append({"error": traceback.format_exc()})
    json.dump(answers, sys.stdout)


main(Path(sys.argv[1]))
