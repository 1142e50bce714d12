"""What the Python adapters share. docs/test-reader-adapters.md describes the protocol.

An adapter turns a request into a few lines of Python that leave a table in `rows`. Those very lines
are run here, and are saved with a finding, so that they reproduce it without this file.
"""

import base64
import json
import re
import sys

OPERATIONS = ["starts with", "count", "aggregate", "limit", "offset"]


def reply(**members):
    print("\n@lakeproof " + json.dumps(members), flush=True)


def decoded(field):
    """The same field without dictionaries, at any depth."""
    import pyarrow

    kind = field.type
    if pyarrow.types.is_dictionary(kind):
        kind = kind.value_type
    elif pyarrow.types.is_struct(kind):
        kind = pyarrow.struct([decoded(child) for child in kind])
    elif pyarrow.types.is_map(kind):
        kind = pyarrow.map_(decoded(kind.key_field), decoded(kind.item_field))
    elif pyarrow.types.is_list(kind):
        kind = pyarrow.list_(decoded(kind.value_field))
    return field.with_type(kind)


def arrow_bytes(table):
    import pyarrow

    # The writer does not send a dictionary that equals the one before it, and to it -0 equals 0.
    if any("dictionary<values=" in str(field.type) for field in table.schema):
        table = table.cast(pyarrow.schema([decoded(field) for field in table.schema]))
    sink = pyarrow.BufferOutputStream()
    with pyarrow.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def serve(name, version, formats, program, to_arrow=arrow_bytes, supports=OPERATIONS):
    reply(name=name, version=version, formats=formats, supports=supports)
    for line in sys.stdin.buffer:
        request = json.loads(line)
        try:
            code = program(request)
            if request.get("explain"):
                reply(script=code + "\nprint(rows)\n")
                continue
            scope = {}
            exec(code, scope)
            reply(arrow=base64.b64encode(to_arrow(scope["rows"])).decode())
        except (KeyboardInterrupt, SystemExit):
            raise
        # A panic in Rust arrives as a BaseException.
        except BaseException as error:
            reply(error=f"{type(error).__name__}: {error}")


def parts_of(type_name):
    """`decimal(9,2)` gives "decimal" and ["9", "2"]."""
    kind, *parameters = re.findall(r"\w+", type_name)
    return kind, parameters


def python_value(literal):
    """The source of a literal as a plain Python value. Dates and times are their stored integers."""
    kind, _ = parts_of(literal["type"])
    text = literal["text"]
    if kind == "decimal":
        return f"Decimal({text!r})"
    if "integer" in literal:
        return literal["integer"]
    if "hex" in literal:
        return repr(bytes.fromhex(literal["hex"]))
    if kind in ("float16", "float", "double"):
        return f"float({literal['double']!r})"
    return text.title() if kind == "boolean" else ascii(text)


def arrow_scalar(literal):
    """The source of a literal as a scalar of PyArrow, which is imported as `pa`."""
    kind, parameters = parts_of(literal["type"])
    unit = "".join(parameters)
    time = f"time32({unit!r})" if unit == "ms" else f"time64({unit!r})"
    types = {
        "boolean": "bool_()",
        "float16": "float32()",
        "float": "float32()",
        "double": "float64()",
        "decimal": f"decimal128({', '.join(parameters)})",
        "date": "date32()",
        "time": time,
        "timetz": time,
        "timestamp": f"timestamp({unit!r})",
        "timestamptz": f"timestamp({unit!r}, 'UTC')",
        "fixed": f"binary({unit})",
        "uuid": "binary(16)",
    }
    other = f"{kind}()" if "integer" in literal else "binary()" if "hex" in literal else "string()"
    return f"pa.scalar({python_value(literal)}, pa.{types.get(kind, other)})"


def expression(node, test):
    """The source of a filter with Python's operators. `test` gives that of a test on one column."""
    operands = [f"({expression(operand, test)})" for operand in node.get("operands", [])]
    if node["op"] == "not":
        return "~" + operands[0]
    return {"and": " & ", "or": " | "}[node["op"]].join(operands) if operands else test(node)


def operator(node):
    return "==" if node["op"] == "=" else node["op"]
