import io

import polars
from protocol import expression, operator, parts_of, python_value, serve

NANOSECONDS = {"ms": 10**6, "us": 10**3, "ns": 1}
# Python's own values would lose nanoseconds. Since 1.28, `is_in` wants its series as one list.
IMPLODE = ".implode()" if tuple(map(int, polars.__version__.split(".")[:2])) >= (1, 28) else ""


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


def test(node):
    first, *inner = node["column"]
    column = f"pl.col({first!a})" + "".join(f".struct.field({name!a})" for name in inner)
    values = [value(literal) for literal in node["values"]]
    if node["op"] == "in" and node["values"][0]["type"] in ("string", "binary", "int32", "int64"):
        # Only a plain list reaches the decoder.
        return f"{column}.is_in([{', '.join(map(python_value, node['values']))}])"
    if node["op"] == "in":
        return f"{column}.is_in(pl.select(pl.concat_list([{', '.join(values)}])).item(){IMPLODE})"
    if values:
        return f"{column} {operator(node)} {values[0]}"
    return f"{column}.{node['op'].replace(' ', '_')}()"


def program(request):
    path = ascii(request["path"])
    source = f"scan_parquet({path})" if request["format"] == "parquet" else f"read_avro({path}).lazy()"
    where = f".filter({expression(request['filter'], test)})" if request["filter"] else ""
    select = f".select({request['columns']!a})" if request["columns"] else ""
    return f"from decimal import Decimal\nimport polars as pl\n\nrows = pl.{source}{where}{select}.collect()"


def to_arrow(frame):
    sink = io.BytesIO()
    frame.write_ipc(sink)
    return sink.getvalue()


serve("polars", polars.__version__, ["parquet", "avro"], program, to_arrow)
