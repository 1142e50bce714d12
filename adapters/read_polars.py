import io

import polars
from protocol import expression, operator, parts_of, python_value, serve

RELEASE = tuple(map(int, polars.__version__.split(".")[:2]))
NANOSECONDS = {"ms": 10**6, "us": 10**3, "ns": 1}
# Python's own values would lose nanoseconds. Since 1.28, `is_in` wants its series as one list.
IMPLODE = ".implode()" if RELEASE >= (1, 28) else ""


def value(literal):
    kind, parameters = parts_of(literal["type"])
    plain = python_value(literal)
    if kind == "date":
        return f"pl.lit({plain}, pl.Int32).cast(pl.Date)"
    if kind in ("time", "timetz"):
        return f"pl.lit({int(plain) * NANOSECONDS[parameters[0]]}, pl.Int64).cast(pl.Time)"
    if kind in ("timestamp", "timestamptz"):
        zone = "UTC" if kind == "timestamptz" else None
        return f"pl.lit({plain}, pl.Int64).cast(pl.Datetime({parameters[0]!r}, {zone!r}))"
    if "int" in kind:
        return f"pl.lit({plain}, pl.{kind.title().replace('Uint', 'UInt')})"
    return f"pl.lit({plain})"


def with_ranges(node):
    """Polars prunes `is_between` by other code than its two comparisons."""
    operands = node.get("operands", [])
    if node["op"] == "and" and [each["op"] for each in operands] == [">=", "<="]:
        low, high = operands
        if low["column"] == high["column"]:
            return {**low, "op": "between", "values": low["values"] + high["values"]}
    return {**node, "operands": [with_ranges(each) for each in operands]}


def test(node):
    first, *inner = node["column"]
    column = f"pl.col({first!a})" + "".join(f".struct.field({name!a})" for name in inner)
    values = [value(literal) for literal in node["values"]]
    if node["op"] == "in" and node["values"][0]["type"] in ("string", "binary", "int32", "int64"):
        # Only a plain list reaches the decoder.
        return f"{column}.is_in([{', '.join(map(python_value, node['values']))}])"
    if node["op"] == "in":
        return f"{column}.is_in(pl.select(pl.concat_list([{', '.join(values)}])).item(){IMPLODE})"
    if node["op"] == "between":
        return f"{column}.is_between({', '.join(values)})"
    if node["op"] == "starts with":
        return f"{column}.str.starts_with({python_value(node['values'][0])})"
    if values:
        return f"{column} {operator(node)} {values[0]}"
    return f"{column}.{node['op'].replace(' ', '_')}()"


def selection(request):
    columns, aggregate = request["columns"], request.get("aggregate")
    if not aggregate:
        return f".select({columns!a})" if columns else ""
    if not columns:
        return f".select(result=pl.{'len' if hasattr(polars, 'len') else 'count'}())"
    # Before 0.20, `count` took nulls in.
    present = ".drop_nulls()" if aggregate == "count" and RELEASE < (0, 20) else ""
    return f".select(result=pl.col({columns[0]!a}){present}.{aggregate}())"


def program(request):
    path = ascii(request["path"])
    source = f"scan_parquet({path})" if request["format"] == "parquet" else f"read_avro({path}).lazy()"
    where = f".filter({expression(with_ranges(request['filter']), test)})" if request["filter"] else ""
    limit = f".slice({request['offset']}, {request['limit']})" if "limit" in request else ""
    return f"""from decimal import Decimal
import polars as pl

rows = pl.{source}{where}{selection(request)}{limit}.collect()"""


def to_arrow(frame):
    sink = io.BytesIO()
    frame.write_ipc(sink)
    return sink.getvalue()


serve("polars", polars.__version__, ["parquet", "avro"], program, to_arrow)
