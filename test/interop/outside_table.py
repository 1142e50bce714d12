"""A table of many types that PyArrow makes without lakeproof, for the tests of our readers."""

import decimal
import random

import pyarrow as pa


def sample_table(rows):
    draw = random.Random(7)

    def maybe(value):
        return None if draw.random() < 0.2 else value

    def column(kind, make):
        return pa.array([maybe(make(row)) for row in range(rows)], kind)

    def integers(kind, low, high):
        return column(kind, lambda _: draw.randint(low, high))

    def decimals(kind):
        limit = 10**kind.precision - 1
        return column(
            kind,
            lambda _: decimal.Decimal(f"{draw.randint(-limit, limit)}e{-kind.scale}"),
        )

    def some(make):
        return [maybe(make()) for _ in range(draw.randint(0, 4))]

    def word():
        return "".join(draw.choices("aé€😀", k=draw.randint(0, 30)))

    point = pa.struct([("x", pa.float64()), ("tags", pa.list_(pa.string()))])
    return pa.table(
        {
            "id": pa.array(range(rows), pa.int64()),
            "flag": column(pa.bool_(), lambda _: draw.random() < 0.5),
            "int8": integers(pa.int8(), -128, 127),
            "uint16": integers(pa.uint16(), 0, 2**16 - 1),
            "int32": integers(pa.int32(), -(2**31), 2**31 - 1),
            "int64": integers(pa.int64(), -(2**63), 2**63 - 1),
            "uint64": integers(pa.uint64(), 0, 2**64 - 1),
            "double": column(pa.float64(), lambda _: draw.random()),
            "date": integers(pa.date32(), -100_000, 100_000),
            "time": integers(pa.time32("ms"), 0, 86_399_999),
            "instant": integers(pa.timestamp("us", "UTC"), -(2**50), 2**50),
            "small": decimals(pa.decimal128(7, 2)),
            "large": decimals(pa.decimal128(38, 10)),
            "text": column(pa.string(), lambda _: word()),
            "fewThenMany": column(pa.string(), lambda row: f"value {row if row > rows // 2 else row % 3}"),
            "fixed": column(pa.binary(5), lambda _: draw.randbytes(5)),
            "matrix": column(
                pa.list_(pa.list_(pa.int32())),
                lambda _: some(lambda: some(lambda: draw.randint(0, 9999))),
            ),
            "point": column(point, lambda _: {"x": maybe(draw.random()), "tags": maybe(some(word))}),
            "map": column(pa.map_(pa.int32(), pa.string()), lambda _: list(enumerate(some(word)))),
        }
    )
