"""Prints what fastavro reads from each file, as the exact values of test/support/exact-values.ts."""

import json
import math
import struct
import sys

import fastavro


def exact(schema, value, named):
    if value is None:
        return None
    if isinstance(schema, list):
        return exact(next(branch for branch in schema if branch != "null"), value, named)
    if isinstance(schema, str):
        schema = named.get(schema, {"type": schema})
    kind, logical = schema["type"], schema.get("logicalType")
    if kind == "record":
        return [exact(field["type"], value[field["name"]], named) for field in schema["fields"]]
    if kind == "array":
        return [exact(schema["items"], item, named) for item in value]
    if kind == "map":
        return [[key, exact(schema["values"], item, named)] for key, item in value.items()]
    if logical == "decimal":
        return str(int.from_bytes(value, "big", signed=True))
    if logical == "duration":
        months, days, milliseconds = struct.unpack("<III", value)
        return struct.pack("<iiq", months, days, milliseconds * 1_000_000).hex()
    if kind in ("float", "double"):
        return "NaN" if math.isnan(value) else struct.pack(">d", value).hex()
    if kind in ("int", "long"):
        return str(value)
    if kind in ("bytes", "fixed"):
        return value.hex()
    return value.replace("-", "") if logical == "uuid" else value


def rows_of(path):
    with open(path, "rb") as file:
        reader = fastavro.reader(file)
        named = {}
        schema = fastavro.parse_schema(json.loads(reader.metadata["avro.schema"]), named)
        return [exact(schema, row, named) for row in reader]


if sys.argv[1] == "--python-values":
    with open(sys.argv[2], "rb") as file:
        print(json.dumps(list(fastavro.reader(file)), default=str))
else:
    # Python's own dates and times have neither the range nor the nanoseconds.
    fastavro.read.LOGICAL_READERS.clear()
    print(json.dumps([rows_of(path) for path in sys.argv[1:]]))
