"""Prints as JSON the rows of a table in a REST catalog, and appends them again. Arguments: URL NAME."""

import json
import sys

from exact_values import exact_values
from pyiceberg.catalog.rest import RestCatalog

table = RestCatalog("test", uri=sys.argv[1]).load_table(sys.argv[2])
rows = table.scan().to_arrow()
json.dump(list(zip(*map(exact_values, rows.columns))), sys.stdout)
table.append(rows)
