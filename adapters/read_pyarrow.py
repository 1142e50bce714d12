import pyarrow
import pyarrow.dataset
from protocol import arrow_scalar, expression, operator, python_value, serve


def test(node):
    column = f"ds.field({', '.join(map(ascii, node['column']))})"
    values = [arrow_scalar(literal) for literal in node["values"]]
    if node["op"] == "in":
        return f"{column}.isin(pa.concat_arrays([pa.repeat(each, 1) for each in [{', '.join(values)}]]))"
    if node["op"] == "starts with":
        return f"pc.starts_with({column}, {python_value(node['values'][0])})"
    if values:
        return f"{column} {operator(node)} {values[0]}"
    return column + (".is_null()" if node["op"] == "is null" else ".is_valid()")


def program(request):
    condition = request["filter"] and expression(request["filter"], test)
    read = f"head({request['limit']}, " if "limit" in request else "to_table("
    rows = f"dataset.{read}columns={request['columns']!a}, filter={condition})"
    if "aggregate" in request:
        rows = f"pa.table({{'result': [dataset.count_rows(filter={condition})]}})"
    return f"""from decimal import Decimal
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds

dataset = ds.dataset({request["path"]!a}, format={request["format"]!a})
rows = {rows}"""


serve("pyarrow", pyarrow.__version__, ["parquet", "orc"], program, supports=["starts with", "count", "limit"])
