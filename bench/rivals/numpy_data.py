"""The workloads as Arrow tables, made by NumPy with no copy and no loop over values."""

from collections import deque
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from job import DAYS, FIRST_DAY, GROUP_ROWS, MICROSECONDS_PER_DAY, STATUSES, THREADS, WIDE_COLUMNS

EVERY_BYTE = 0x0101010101010101


def offsets_of(lengths):
    offsets = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def characters(random, count):
    """Eight at a time, from the 64 between `<` and `|` that leave out the backslash: none needs escaping."""
    words = random.bit_generator.random_raw(count // 8 + 1)
    words &= 63 * EVERY_BYTE
    past_backslash = words >> 5
    past_backslash &= EVERY_BYTE
    words += past_backslash
    words += ord("<") * EVERY_BYTE
    return words


def events(random, start, count):
    # Imported here so that a rival that needs only NumPy for the other workload does not pay for it.
    import pyarrow as pa

    def array(arrow_type, *buffers, validity=None, length=count):
        # pa.array would import pandas.
        return pa.Array.from_buffers(arrow_type, length, [validity, *map(pa.py_buffer, buffers)])

    def integers(low, high, dtype=np.int32, size=count):
        return random.integers(low, high, size, dtype, endpoint=True)

    uuids = random.bit_generator.random_raw(count * 2).view(np.uint8)
    uuids[6::16] = uuids[6::16] & 0x0F | 0x40
    uuids[8::16] = uuids[8::16] & 0x3F | 0x80
    has_note = random.random(count, np.float32) >= 0.1
    note_offsets = offsets_of(integers(1, 50) * has_note)
    note_validity = pa.py_buffer(np.packbits(has_note, bitorder="little"))
    tag_offsets = offsets_of(integers(0, 5))
    tag_count = int(tag_offsets[-1])
    tags = array(pa.int32(), integers(0, 999, size=tag_count), length=tag_count)
    status_offsets = offsets_of([len(status) for status in STATUSES])
    statuses = array(pa.string(), status_offsets, "".join(STATUSES).encode(), length=len(STATUSES))
    status_indices = array(pa.int32(), integers(0, len(STATUSES) - 1))
    first_instant = FIRST_DAY * MICROSECONDS_PER_DAY
    last_instant = first_instant + DAYS * MICROSECONDS_PER_DAY - 1
    columns = {
        "id": array(pa.int64(), np.arange(start, start + count)),
        "user_id": array(pa.int64(), integers(1, 10_000_000, np.int64)),
        "qty": array(pa.int32(), integers(1, 100)),
        "price": array(pa.float64(), random.uniform(0, 1000, count)),
        "amount": array(pa.decimal64(18, 2), integers(0, 999_999_999, np.int64)),
        "ts": array(pa.timestamp("us"), integers(first_instant, last_instant, np.int64)),
        "day": array(pa.date32(), integers(FIRST_DAY, FIRST_DAY + DAYS - 1)),
        "flag": array(pa.bool_(), random.bit_generator.random_raw(count // 64 + 1)),
        "status": pa.DictionaryArray.from_arrays(status_indices, statuses, safe=False),
        "session": array(pa.uuid(), uuids),
        "note": array(
            pa.string(), note_offsets, characters(random, note_offsets[-1]), validity=note_validity
        ),
        "tags": pa.ListArray.from_arrays(array(pa.int32(), tag_offsets, length=count + 1), tags),
    }
    fields = [pa.field(name, column.type, nullable=name != "id") for name, column in columns.items()]
    return pa.Table.from_arrays(list(columns.values()), schema=pa.schema(fields))


def wide_columns(random, _start, count):
    columns = {"int0": random.integers(0, 100, count, np.int32)}
    for index in range(1, WIDE_COLUMNS):
        columns[f"int{index}"] = random.bit_generator.random_raw((count + 1) // 2).view(np.int32)[:count]
    return columns


def wide(random, start, count):
    import pyarrow as pa

    columns = wide_columns(random, start, count)
    arrays = [pa.Array.from_buffers(pa.int32(), count, [None, pa.py_buffer(c)]) for c in columns.values()]
    schema = pa.schema(pa.field(name, pa.int32(), nullable=False) for name in columns)
    return pa.Table.from_arrays(arrays, schema=schema)


TABLES = {"events": events, "wide": wide}


def group(make, start, rows):
    """The row group that begins at row `start`, from `make(random, start, count)`."""
    return make(np.random.Generator(np.random.SFC64(start)), start, min(GROUP_ROWS, rows - start))


def groups(make, rows):
    """Yields the row groups in order, while threads make the next ones."""
    with ThreadPoolExecutor(THREADS) as pool:
        pending = deque()
        for start in range(0, rows, GROUP_ROWS):
            pending.append(pool.submit(group, make, start, rows))
            if len(pending) > THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
