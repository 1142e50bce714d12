"""Prints as JSON the rows that PyIceberg reads from the last metadata file of each of the given folders."""

import json
import sys
from pathlib import Path

from exact_values import exact_values
from pyiceberg.table import StaticTable


def rows_of(folder):
    metadata = max(Path(folder).glob("metadata/*.metadata.json"))
    table = StaticTable.from_metadata(str(metadata)).scan().to_arrow()
    return list(zip(*map(exact_values, table.columns)))


json.dump([rows_of(folder) for folder in sys.argv[1:]], sys.stdout)
