import pyarrow  # noqa: F401  PyIceberg needs it to read data files.
import pyiceberg
import pyiceberg.table
from protocol import parts_of, python_value, serve

PREDICATES = {
    "=": "EqualTo",
    "!=": "NotEqualTo",
    "<": "LessThan",
    "<=": "LessThanOrEqual",
    ">": "GreaterThan",
    ">=": "GreaterThanOrEqual",
    "in": "In",
    "starts with": "StartsWith",
    "is null": "IsNull",
    "is not null": "NotNull",
}


def value(literal):
    return ascii(literal["text"]) if parts_of(literal["type"])[0] == "uuid" else python_value(literal)


def condition(node):
    if "operands" in node:
        return f"E.{node['op'].title()}({', '.join(map(condition, node['operands']))})"
    values = [value(literal) for literal in node["values"]]
    if node["op"] == "in":
        values = [f"[{', '.join(values)}]"]
    return f"E.{PREDICATES[node['op']]}({', '.join([ascii('.'.join(node['column'])), *values])})"


def program(request):
    where = condition(request["filter"]) if request["filter"] else "E.AlwaysTrue()"
    columns = tuple(request["columns"] or "*")
    rows = "pa.table({'result': [scan.count()]})" if "aggregate" in request else "scan.to_arrow()"
    return f"""from decimal import Decimal
import pyarrow as pa
import pyiceberg.expressions as E
from pyiceberg.table import StaticTable

table = StaticTable.from_metadata({request["path"]!a})
scan = table.scan(row_filter={where}, selected_fields={columns!a}, limit={request.get("limit")})
rows = {rows}"""


serve("pyiceberg", pyiceberg.__version__, ["iceberg"], program, supports=["starts with", "count", "limit"])
