"""The workloads as ClickHouse queries. Each `rand` has its own argument, or they would be merged into one."""

from job import DAYS, FIRST_DAY, MICROSECONDS_PER_DAY, STATUSES, WIDE_COLUMNS


def events(rows):
    statuses = ", ".join(f"'{status}' = {index}" for index, status in enumerate(STATUSES))
    instant = f"{FIRST_DAY * MICROSECONDS_PER_DAY} + rand64(5) % {DAYS * MICROSECONDS_PER_DAY}"
    return f"""
        SELECT toInt64(number) AS id,
            toInt64(1 + rand(1) % 10000000) AS user_id,
            toInt32(1 + rand(2) % 100) AS qty,
            randCanonical(3) * 1000 AS price,
            reinterpret(rand64(4) % 1000000000, 'Decimal64(2)') AS amount,
            fromUnixTimestamp64Micro(toInt64({instant}), 'UTC') AS ts,
            toDate32(toDate({FIRST_DAY} + rand(6) % {DAYS})) AS day,
            toBool(rand(7) % 2) AS flag,
            CAST(toInt8(rand(8) % {len(STATUSES)}) AS Enum8({statuses})) AS status,
            generateUUIDv4() AS session,
            if(rand(9) % 10 = 0, NULL, left(base64Encode(randomString(38)), 1 + rand(10) % 50)) AS note,
            arrayMap(x -> toInt32(rand(x) % 1000), range(rand(11) % 6)) AS tags
        FROM numbers_mt({rows})"""


def wide(rows):
    columns = ", ".join(f"toInt32(rand({index})) AS int{index}" for index in range(1, WIDE_COLUMNS))
    return f"SELECT toInt32(rand(0) % 100) AS int0, {columns} FROM numbers_mt({rows})"


QUERIES = {"events": events, "wide": wide}
