"""Writes a file whose last 20 rows each fill a large page, beside enough columns for such pages to be streamed."""

import sys

import pyarrow as pa
import pyarrow.parquet as pq

texts = [""] * 20_000 + ["x" * 2_200_000] * 20
others = {f"c{index}": pa.nulls(len(texts), pa.int32()) for index in range(31)}
pq.write_table(pa.table({"text": texts, **others}), sys.argv[1], use_dictionary=False, write_batch_size=1)
