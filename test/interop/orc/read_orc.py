"""Reports what PyArrow reads in each job's columns, and writes them again under each of the job's sets of options."""

import json
import sys
from pathlib import Path

from pyarrow import orc

sys.path.append(str(Path(__file__).parent.parent))

from exact_values import exact_values


def report(path, columns, copies):
    try:
        table = orc.ORCFile(path).read(columns)
        for copy, options in copies.items():
            orc.write_table(table, copy, **options)
        return {"columns": [exact_values(column) for column in table.columns]}
    except Exception as error:
        return {"error": repr(error)}


json.dump([report(**job) for job in json.load(sys.stdin)], sys.stdout)
