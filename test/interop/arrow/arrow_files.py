"""`write FOLDER` makes files with other writers and prints their columns; `read FILE` prints what PyArrow finds."""

import json
import sys

import polars
import pyarrow as pa

from exact_values import exact_values
from outside_table import sample_table


def save(path, batches, start=pa.ipc.new_file, **options):
    with start(path, batches[0].schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        for batch in batches:
            writer.write_batch(batch)


def coded(name, *parts):
    arrays = [
        pa.DictionaryArray.from_arrays(pa.array(indices, pa.int8()), entries) for indices, entries in parts
    ]
    return [pa.record_batch({name: array}) for array in arrays]


def write(folder):
    # More rows than our reader decodes at a time.
    table = sample_table(3_000).take([row % 3_000 for row in range(66_000)]).combine_chunks()
    save(f"{folder}/whole.arrow", table.to_batches())
    save(
        f"{folder}/lz4.arrows",
        table.to_batches(9_999),
        pa.ipc.new_stream,
        compression="lz4",
        use_legacy_format=True,
    )
    save(f"{folder}/zstd.arrow", table.to_batches(), compression="zstd")
    # Polars writes views and large lists, and would change these two.
    polars.from_arrow(table.drop_columns(["time", "map"])).write_ipc(
        f"{folder}/polars.arrow", record_batch_size=66_000
    )

    grown = coded("grown", ([0, None, 1], ["a", "b"]), ([2, 3, 0], ["a", "b", None, "c"]))
    save(f"{folder}/deltas.arrow", grown, emit_dictionary_deltas=True)
    replaced = coded(
        "replaced",
        ([0, 1], ["a", "b"]),
        ([2, 0], ["a", "b", "c"]),
        ([1, 0], ["x", "y"]),
    )
    save(
        f"{folder}/replaced.arrows",
        replaced,
        pa.ipc.new_stream,
        emit_dictionary_deltas=True,
    )
    hiding = pa.ListArray.from_arrays([0, 2, 4, 5], [1, 2, 3, 4, 5], mask=pa.array([False, True, False]))
    hidden = [pa.record_batch({"hidden": hiding})]
    save(f"{folder}/hidden.arrow", hidden)

    tables = [table, *map(pa.Table.from_batches, [grown, replaced, hidden])]
    return {name: exact_values(each[name]) for each in tables for name in each.column_names}


def read(path):
    table = (pa.ipc.open_stream if path.endswith(".arrows") else pa.ipc.open_file)(path).read_all()
    table.validate(full=True)
    types = {field.name: str(field.type) for field in table.schema}
    return {
        "types": types,
        "columns": [exact_values(column) for column in table.columns],
    }


print(json.dumps({"write": write, "read": read}[sys.argv[1]](sys.argv[2])))
