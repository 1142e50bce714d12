"""The workloads as DuckDB queries."""

from job import DAYS, FIRST_DAY, MICROSECONDS_PER_DAY, STATUSES, THREADS, WIDE_COLUMNS


def below(count, sql_type="INTEGER"):
    return f"floor(random() * {count})::{sql_type}"


def event_values():
    """Every column of the events but `id`."""
    # UUIDs are DuckDB's cheapest random bytes.
    note = f"left(base64(uuid()::BLOB || uuid()::BLOB || uuid()::BLOB), 1 + {below(50)})"
    instant = f"{FIRST_DAY * MICROSECONDS_PER_DAY} + {below(DAYS * MICROSECONDS_PER_DAY, 'BIGINT')}"
    return f"""
            1 + {below(10_000_000, "BIGINT")} AS user_id,
            1 + {below(100)} AS qty,
            random() * 1000 AS price,
            ({below(1_000_000_000)}::DECIMAL(10, 0) * 0.01)::DECIMAL(18, 2) AS amount,
            make_timestamp({instant}) AS ts,
            DATE '2020-01-01' + {below(DAYS)} AS day,
            random() < 0.5 AS flag,
            ({STATUSES}::ENUM{tuple(STATUSES)}[])[1 + {below(len(STATUSES))}] AS status,
            uuid() AS session,
            CASE WHEN random() >= 0.1 THEN {note} END AS note,
            [{", ".join([below(1000)] * 5)}][:{below(6)}] AS tags"""


def events(start, end):
    return f"SELECT range AS id, {event_values()} FROM range({start}, {end})"


def wide(start, end):
    whole_range = "(random() * 4294967295 - 2147483648)::INTEGER"
    columns = ", ".join(f"{whole_range} AS int{index}" for index in range(1, WIDE_COLUMNS))
    return f"SELECT {below(100)} AS int0, {columns} FROM range({start}, {end})"


def query(workload, rows):
    """One `range` runs on one thread, so each thread gets its own."""
    select = {"events": events, "wide": wide}[workload]
    parts = (select(rows * part // THREADS, rows * (part + 1) // THREADS) for part in range(THREADS))
    return " UNION ALL ".join(parts)
