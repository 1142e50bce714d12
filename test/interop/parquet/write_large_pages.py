"""`write_large_pages.py FOLDER` writes one table with small pages, and then with a page of over 16 MB for each column."""

import sys

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 40_000

random = np.random.default_rng(1)
absent = random.random(ROWS) < 0.1
lengths = random.integers(0, 140, ROWS)
offsets = np.concatenate([[0], np.cumsum(lengths)])
table = pa.table(
    {
        "text": pa.array([f"{row} " * length for row, length in enumerate(lengths * 2)], mask=absent),
        "list": pa.ListArray.from_arrays(offsets, random.integers(0, 999, offsets[-1])),
    }
)
pq.write_table(table, f"{sys.argv[1]}/small.parquet")
LARGE = {
    "use_dictionary": False,
    "data_page_size": 1 << 30,
    "max_rows_per_page": ROWS,
    "write_page_checksum": True,
}
for codec, version in [("snappy", "1.0"), ("zstd", "2.0"), ("gzip", "1.0"), ("none", "2.0")]:
    path = f"{sys.argv[1]}/{codec}.parquet"
    level = 1 if codec == "gzip" else None
    pq.write_table(
        table, path, compression=codec, compression_level=level, data_page_version=version, **LARGE
    )
