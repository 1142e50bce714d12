import { unsupported } from "../../../base/error.ts";
import { resizeIntegers } from "../../../batch/expand.ts";
import { literalAt } from "../../../batch/literals.ts";
import { allocateFixed, type FixedVector, spanOf } from "../../../batch/vector.ts";
import { widthOf } from "../../../schema/layout.ts";
import { formatLiteral } from "../../../schema/literal-format.ts";
import { FRACTION_DIGITS } from "../../../schema/literal-time.ts";
import type { PrimitiveType, TimeUnit } from "../../../schema/types.ts";
import type { TypeKind } from "../enums.ts";
import { canHold } from "../limits.ts";
import { asStoredNumbers } from "../stored-numbers.ts";
import { plainTypeOf } from "../types.ts";
import { type EncoderContext, encoderOf, type ValueEncoder } from "./encoder.ts";
import type { Column } from "./schema.ts";
import { extremesOf, sumOfIntegers } from "./statistics.ts";
import { FlagStream, OutputStream, RunStream } from "./streams.ts";

// Encoders for the types of a fixed width.

type NumberEncoder = (context: EncoderContext, column: Column) => ValueEncoder<FixedVector>;

const booleanEncoder: NumberEncoder = (context) => {
  const data = new FlagStream(context);
  return encoderOf("DIRECT", { data }, ({ values, length }) => {
    data.writeFlags(values, length);
    return { sum: context.workspace.kernels.countEqualBytes(values, length, 1) };
  });
};

/** Encodes integers and dates. */
const integerEncoder: NumberEncoder = (context, { stored }) => {
  const { workspace } = context;
  const type = plainTypeOf(stored)!;
  const isByte = stored.kind === "tinyint";
  const data = new RunStream(context);
  return encoderOf(isByte ? "DIRECT" : "DIRECT_V2", { data }, (given) => {
    const values = asStoredNumbers(workspace, stored, given);
    if (isByte) data.writeBytes(resizeIntegers(workspace, values, 1, true).values, values.length);
    else data.writeIntegers(values, true);
    const sum = stored.kind === "date" ? undefined : sumOfIntegers(workspace, values);
    return { sum, ...extremesOf(workspace, type, values) };
  });
};

const floatEncoder: NumberEncoder = (context, { stored }) => {
  const { workspace } = context;
  const type = plainTypeOf(stored)!;
  const data = new OutputStream(context);
  return encoderOf("DIRECT", { data }, (given) => {
    const values = asStoredNumbers(workspace, stored, given);
    data.write(spanOf(workspace, values));
    const sum = workspace.kernels.sumFloats(values.values, values.width, values.length);
    return { sum, ...extremesOf(workspace, type, values) };
  });
};

const decimalEncoder: NumberEncoder = (context, { stored }) => {
  const { workspace } = context;
  const type = plainTypeOf(stored)!;
  const width = widthOf(type)!;
  const data = new OutputStream(context);
  const secondary = new RunStream(context);
  return encoderOf("DIRECT_V2", { data, secondary }, (given) => {
    const values = given.width === width ? given : allocateFixed(workspace, width, given.length);
    if (values !== given) workspace.kernels.decimalsOfUint64(given.values, given.length, values.values);
    data.encode(values.length * Math.ceil((width * 8) / 7), (out) =>
      workspace.kernels.encodeOrcDecimals(values.values, width, values.length, out),
    );
    secondary.writeRepeats(stored.scale!, values.length, true);
    return extremesOf(workspace, type, values);
  });
};

const timestampEncoder: NumberEncoder = (context, { field, path, stored }) => {
  const { workspace } = context;
  const zone = stored.kind === "timestamp" ? context.zone : undefined;
  const type = field.type as PrimitiveType & { unit: TimeUnit };
  const data = new RunStream(context);
  const secondary = new RunStream(context);
  const refusal = (ticks: bigint, reason: string) =>
    unsupported(
      `ORC cannot hold ${formatLiteral(type, ticks)} in column ${path}: ${reason}. ` +
        "Leave such values out, or choose another format.",
    );
  return encoderOf("DIRECT_V2", { data, secondary }, (values) => {
    const seconds = allocateFixed(workspace, 8, values.length);
    const nanos = allocateFixed(workspace, 8, values.length);
    const places = FRACTION_DIGITS[type.unit];
    const slot = workspace.kernels.splitOrcTimestamps(
      values.values,
      values.length,
      places,
      seconds.values,
      nanos.values,
    );
    if (slot >= 0) {
      const ticks = literalAt(workspace, type, values, slot) as bigint;
      throw refusal(ticks, "the last 999 milliseconds of 1969 read back a second late");
    }
    const extremes = extremesOf(workspace, type, values);
    const tooFar = ([extremes.min, extremes.max] as bigint[]).find((ticks) => !canHold(type, ticks));
    if (tooFar !== undefined) throw refusal(tooFar, "its milliseconds since 1970 do not fit in 64 bits");
    const unheld = zone?.move(seconds, nanos);
    if (unheld) throw refusal(literalAt(workspace, type, values, unheld.slot) as bigint, unheld.reason);
    data.writeIntegers(seconds, true);
    secondary.writeIntegers(nanos, false);
    return extremes;
  });
};

export const NUMBER_ENCODERS: Partial<Record<TypeKind, NumberEncoder>> = {
  boolean: booleanEncoder,
  tinyint: integerEncoder,
  smallint: integerEncoder,
  int: integerEncoder,
  bigint: integerEncoder,
  date: integerEncoder,
  float: floatEncoder,
  double: floatEncoder,
  decimal: decimalEncoder,
  timestamp: timestampEncoder,
  timestamp_instant: timestampEncoder,
};
