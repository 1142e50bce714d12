import pyarrow
import pyarrow.dataset
from protocol import arrow_scalar, expression, operator, serve


def test(node):
    column = f"ds.field({', '.join(map(ascii, node['column']))})"
    values = [arrow_scalar(literal) for literal in node["values"]]
    if node["op"] == "in":
        return f"{column}.isin(pa.concat_arrays([pa.repeat(each, 1) for each in [{', '.join(values)}]]))"
    if values:
        return f"{column} {operator(node)} {values[0]}"
    return column + (".is_null()" if node["op"] == "is null" else ".is_valid()")


def program(request):
    condition = request["filter"] and expression(request["filter"], test)
    return f"""from decimal import Decimal
import pyarrow as pa
import pyarrow.dataset as ds

dataset = ds.dataset({request["path"]!a}, format={request["format"]!a})
rows = dataset.to_table(columns={request["columns"]!a}, filter={condition})"""


serve("pyarrow", pyarrow.__version__, ["parquet", "orc"], program)
