"""Reads the files named in a JSON list of requests, and writes what it finds beside each, as JSON."""

import json
import operator
import struct
import sys
import traceback

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

from exact_values import exact_values

PLAIN_FORMATS = {"BOOLEAN": "?", "INT32": "<i", "INT64": "<q", "FLOAT": "<f", "DOUBLE": "<d"}
UNITS = {"milliseconds": "MILLIS", "microseconds": "MICROS", "nanoseconds": "NANOS"}


def logical_name(logical_type):
    keys = json.loads(logical_type.to_json())
    name = keys["Type"].upper()
    if name == "INT":
        return f"INT({keys['bitWidth']},{json.dumps(keys['isSigned'])})"
    if name == "DECIMAL":
        return f"DECIMAL({keys['precision']},{keys['scale']})"
    if name in ("TIME", "TIMESTAMP"):
        return f"{name}({UNITS[keys['timeUnit']]},{json.dumps(keys['isAdjustedToUTC'])})"
    return None if name == "NONE" else name


def fields_of(field):
    """A field and all inside it, each parent first."""
    yield {"name": field.name, "id": int(field.metadata[b"PARQUET:field_id"]), "nullable": field.nullable}
    kind = field.type.field(0).type if pa.types.is_map(field.type) else field.type
    for index in range(kind.num_fields):
        yield from fields_of(kind.field(index))


def chunk_of(column):
    statistics = column.statistics

    def plain(value):
        if column.physical_type in PLAIN_FORMATS:
            return struct.pack(PLAIN_FORMATS[column.physical_type], value).hex()
        return value.hex()

    has_bounds = statistics is not None and statistics.has_min_max
    return {
        "codec": "LZ4_RAW" if column.compression == "LZ4" else column.compression,
        "valueCount": column.num_values,
        "nullCount": statistics.null_count if statistics is not None else None,
        "min": plain(statistics.min_raw) if has_bounds else None,
        "max": plain(statistics.max_raw) if has_bounds else None,
    }


def filtered_reads(path, pivots):
    dataset = ds.dataset(path, format=ds.ParquetFileFormat(arrow_extensions_enabled=False))
    table = dataset.to_table()
    for pivot in pivots:
        column = table.column(pivot["column"])
        # Arrow cannot compare half floats.
        if pa.types.is_float16(column.type):
            continue
        field = ds.field(table.column_names[pivot["column"]])
        for compare in (operator.lt, operator.eq, operator.gt):
            condition = compare(field, column[pivot["row"]])
            pruned = dataset.to_table(columns=[], filter=condition).num_rows
            yield {"filter": str(condition), "pruned": pruned, "scanned": table.filter(condition).num_rows}


def report_on(request):
    file = pq.ParquetFile(request["path"], page_checksum_verification=True)
    table = file.read()
    table.validate(full=True)
    groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
    return {
        "fields": [inner for field in file.schema_arrow for inner in fields_of(field)],
        "leaves": [
            {"physicalType": leaf.physical_type, "logicalType": logical_name(leaf.logical_type)}
            for leaf in file.schema
        ],
        "rowGroups": [
            {
                "rowCount": group.num_rows,
                "chunks": [chunk_of(group.column(i)) for i in range(group.num_columns)],
            }
            for group in groups
        ],
        "columns": [exact_values(column) for column in table.columns],
        "filteredReads": list(filtered_reads(request["path"], request["pivots"])),
    }


for request in json.load(sys.stdin):
    try:
        report = report_on(request)
    except Exception:
        report = {"error": traceback.format_exc()}
    with open(request["report"], "w") as target:
        json.dump(report, target)
