import duckdb
import pyarrow  # noqa: F401  DuckDB needs it to give its rows as Arrow.
from protocol import parts_of, serve

FETCH = "to_arrow_table" if hasattr(duckdb.DuckDBPyConnection, "to_arrow_table") else "fetch_arrow_table"
# Before 0.7, only a connection runs a statement.
EXECUTE = "duckdb.execute" if hasattr(duckdb, "execute") else "duckdb.default_connection.execute"


def name(text):
    return '"' + text.replace('"', '""') + '"'


def quoted(text):
    return " || chr(0) || ".join("'" + part.replace("'", "''") + "'" for part in text.split("\0"))


def value(literal):
    """DuckDB gives a quoted value the type of the column that it is compared with."""
    if "hex" in literal and parts_of(literal["type"])[0] != "uuid":
        return quoted("".join(f"\\x{byte:02X}" for byte in bytes.fromhex(literal["hex"]))) + "::BLOB"
    return quoted(literal.get("double", literal["text"]))


def condition(node):
    op = node["op"].upper()
    operands = [f"({condition(operand)})" for operand in node.get("operands", [])]
    if operands:
        return f"NOT {operands[0]}" if op == "NOT" else f" {op} ".join(operands)
    column = ".".join(map(name, node["column"]))
    values = ", ".join(map(value, node["values"]))
    if op == "STARTS WITH":
        return f"prefix({column}, {values})"
    return " ".join([column, op, f"({values})" if op == "IN" else values]).strip()


def program(request):
    columns = ", ".join(map(name, request["columns"] or [])) or "*"
    if "aggregate" in request:
        columns = f"{request['aggregate']}({columns}) AS result"
    limit = f" LIMIT {request['limit']} OFFSET {request['offset']}" if "limit" in request else ""
    where = f" WHERE {condition(request['filter'])}" if request["filter"] else ""
    sql = f"SELECT {columns} FROM read_parquet({quoted(request['path'])}){where}{limit}"
    return f"import duckdb\n\nrows = {EXECUTE}({ascii(sql)}).{FETCH}()"


execute = eval(EXECUTE)
if execute("SELECT 1 FROM duckdb_settings() WHERE name = 'autoinstall_known_extensions'").fetchall():
    execute("SET autoinstall_known_extensions = false")
execute("SET threads = 1")
serve("duckdb", duckdb.__version__, ["parquet"], program)
