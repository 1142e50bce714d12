"""Reads each file with the schema beside it, and prints what fastavro finds."""

import json
import sys

import fastavro
from fastavro.schema import to_parsing_canonical_form


def summary_of(schema_path, data_path):
    with open(schema_path) as file:
        schema = json.load(file)
    with open(data_path, "rb") as file:
        reader = fastavro.reader(file, reader_schema=schema)
        rows = list(reader)
    return {
        "isSameSchema": to_parsing_canonical_form(reader.writer_schema) == to_parsing_canonical_form(schema),
        "areValid": fastavro.validation.validate_many(rows, schema),
        "rows": rows,
    }


print(json.dumps(summary_of(*sys.argv[1:]), default=str))
