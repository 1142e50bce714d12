"""`compare_text.py PARQUET TEXT`: prints the columns in which PyArrow or Polars find the two files to differ."""

import json
import sys

import polars as pl
import pyarrow.csv
import pyarrow.json
import pyarrow.parquet

parquet_path, text_path = sys.argv[1:]
expected = pyarrow.parquet.read_table(parquet_path)
frame = pl.read_parquet(parquet_path)

if ".csv" in text_path:
    by_pyarrow = pyarrow.csv.read_csv(
        text_path,
        parse_options=pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        convert_options=pyarrow.csv.ConvertOptions(
            column_types=expected.schema, null_values=[""], strings_can_be_null=True, quoted_strings_can_be_null=False
        ),
    )
    by_polars = pl.read_csv(text_path, schema=frame.schema)
else:
    options = pyarrow.json.ParseOptions(explicit_schema=expected.schema)
    by_pyarrow = pyarrow.json.read_json(text_path, parse_options=options)
    # Polars takes no decimals straight from JSON.
    as_text = {name: pl.String if kind.is_decimal() else kind for name, kind in frame.schema.items()}
    by_polars = pl.read_ndjson(text_path, schema=as_text).cast(frame.schema)

names = expected.column_names
print(
    json.dumps(
        {
            "rows": expected.num_rows,
            "pyarrow": [name for name in names if not by_pyarrow[name].equals(expected[name])],
            "polars": [name for name in names if not by_polars[name].equals(frame[name])],
        }
    )
)
