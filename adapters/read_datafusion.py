import datafusion
import pyarrow
from protocol import arrow_bytes, arrow_scalar, expression, operator, serve


def column(path):
    quoted = '"' + path[0].replace('"', '""') + '"'
    return f"col({quoted!a})" + "".join(f"[{name!a}]" for name in path[1:])


def test(node):
    tested = column(node["column"])
    values = [f"lit({arrow_scalar(literal)})" for literal in node["values"]]
    if node["op"] == "in":
        return f"functions.in_list({tested}, [{', '.join(values)}], False)"
    if node["op"] == "starts with":
        return f"functions.starts_with({tested}, {values[0]})"
    if values:
        return f"{tested} {operator(node)} {values[0]}"
    return f"{tested}.is_null()" if node["op"] == "is null" else f"~{tested}.is_null()"


def selection(request):
    columns = ", ".join(column([name]) for name in request["columns"] or [])
    if "aggregate" in request:
        return f".aggregate([], [functions.{request['aggregate']}({columns or 'lit(1)'}).alias('result')])"
    return columns and f".select({columns})"


def program(request):
    where = f".filter({expression(request['filter'], test)})" if request["filter"] else ""
    limit = f".limit({request['limit']}, {request['offset']})" if "limit" in request else ""
    return f"""from decimal import Decimal
import pyarrow as pa
from datafusion import SessionContext, col, functions, lit

frame = SessionContext().read_{request["format"]}({request["path"]!a})
rows = frame{where}{selection(request)}{limit}.collect()"""


def to_arrow(batches):
    return arrow_bytes(pyarrow.Table.from_batches(batches) if batches else pyarrow.table({}))


serve("datafusion", datafusion.__version__, ["parquet", "avro"], program, to_arrow)
