"""Writes an ORC folder and an INT96 folder, each with a near and a far date in files of their own."""

import sys
from datetime import datetime
from pathlib import Path

import pyarrow as pa
from pyarrow import orc, parquet

root = Path(sys.argv[1])
for folder in ("orc", "int96"):
    (root / folder).mkdir()
for name, year in (("a", 2020), ("b", 9999), ("c", 2021)):
    table = pa.table({"at": pa.array([datetime(year, 1, 1)], pa.timestamp("us"))})
    orc.write_table(table, root / "orc" / f"{name}.orc")
    parquet.write_table(table, root / "int96" / f"{name}.parquet", use_deprecated_int96_timestamps=True)
