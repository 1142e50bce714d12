"""`large_batches.py FOLDER` writes one record batch of over 150 MB in each codec. Row `i` holds `i` in every column."""

import sys

import numpy as np
import pyarrow as pa

ROWS = 2_200_000

narrow = np.arange(ROWS, dtype=np.int32)
columns = {f"narrow{index}": narrow for index in range(12)}
text = pa.array(narrow).cast(pa.string())
table = pa.table(
    {
        **columns,
        "wide": narrow.astype(np.int64),
        "text": text,
        "view": text.cast(pa.string_view()),
    }
)
for codec in ["lz4", "zstd"]:
    options = pa.ipc.IpcWriteOptions(compression=codec)
    with pa.ipc.new_file(f"{sys.argv[1]}/{codec}.arrow", table.schema, options=options) as writer:
        writer.write_table(table)
print(ROWS)
