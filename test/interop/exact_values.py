"""Arrow arrays as the exact JSON values that test/support/exact-values.ts describes."""

import math
import struct

import pyarrow as pa

types = pa.types


def exact_float(value):
    return "NaN" if math.isnan(value) else struct.pack(">d", value).hex()


def unscaled(decimal, scale):
    sign, digits, exponent = decimal.as_tuple()
    return (-1) ** sign * int("".join(map(str, digits))) * 10 ** (exponent + scale)


def each(array, convert):
    return [None if value is None else convert(value) for value in array.to_pylist()]


def where_valid(array, values):
    return [value if valid else None for value, valid in zip(values, array.is_valid().to_pylist())]


def exact_values(array):
    """Dates and times are their stored counts, and decimals are unscaled."""
    kind = array.type
    if isinstance(array, pa.ChunkedArray):
        return [value for chunk in array.chunks for value in exact_values(chunk)]
    if isinstance(kind, pa.BaseExtensionType):
        return exact_values(array.storage)
    if types.is_dictionary(kind):
        return exact_values(array.dictionary_decode())
    if types.is_struct(kind):
        fields = [exact_values(array.field(index)) for index in range(kind.num_fields)]
        return where_valid(array, map(list, zip(*fields)))
    if types.is_list(kind) or types.is_large_list(kind) or types.is_map(kind):
        entries, offsets = exact_values(array.values), array.offsets.to_pylist()
        return where_valid(array, (entries[start:end] for start, end in zip(offsets, offsets[1:])))
    if types.is_temporal(kind):
        return each(array.view(pa.int32() if kind.bit_width == 32 else pa.int64()), str)
    if types.is_integer(kind):
        return each(array, str)
    if types.is_floating(kind):
        return each(array.cast(pa.float64()), exact_float)
    if types.is_decimal(kind):
        return each(array, lambda value: str(unscaled(value, kind.scale)))
    return each(array, lambda value: value.hex() if isinstance(value, bytes) else value)
