import { MOST_NUMERIC_BYTES } from "#kernels/postgres";
import { badValue } from "../../../base/error.ts";
import { resizeIntegers } from "../../../batch/expand.ts";
import { literalAt } from "../../../batch/literals.ts";
import { flatten } from "../../../batch/select.ts";
import {
  allocateFixed,
  type BytesVector,
  type FixedVector,
  type FlatVector,
  nullVector,
  spanOf,
} from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { orderOf } from "../../../schema/layout.ts";
import { formatLiteral } from "../../../schema/literal-format.ts";
import { rangeOf } from "../../../schema/literal-primitive.ts";
import { FRACTION_DIGITS } from "../../../schema/literal-time.ts";
import {
  INT64,
  type IntegralType,
  isBinary,
  isExactNumber,
  isText,
  type PrimitiveType,
  TICKS_PER_SECOND,
} from "../../../schema/types.ts";
import { toText } from "../../../text/to-text.ts";
import type { TableColumn } from "../catalog.ts";
import {
  type BaseType,
  EPOCH_DAYS,
  heldRange,
  MICROS_PER_DAY,
  numericDigits,
  primitiveOf,
} from "../types.ts";

const JSONB_VERSION = 1;
const TIME_WITH_ZONE_BYTES = 12;
const INTERVAL_BYTES = 16;
const ANY_BITS = rangeOf(INT64 as IntegralType);

/** Gives values their binary form. `refuseAt` takes a kernel's result: the slot of a value that does not fit, or -1. */
type Encoding = (workspace: Workspace, vector: FlatVector, refuseAt: (slot: number) => void) => FlatVector;
export type LeafEncoder = (workspace: Workspace, vector: FlatVector) => FlatVector;

interface IntegerForm {
  min: bigint;
  max: bigint;
  width: number;
  stride?: number;
  step?: bigint;
  divisor?: bigint;
  multiplier?: bigint;
  epoch?: bigint;
  signed?: boolean;
}

const unchanged: Encoding = (_, vector) => vector;

function integers(form: IntegerForm): Encoding {
  const { min, max, width, stride = width, step = 1n, divisor = 1n, multiplier = 1n, epoch = 0n } = form;
  return (workspace, vector, refuseAt) => {
    const { values, validity, length } = resizeIntegers(workspace, vector as FixedVector, 8, form.signed);
    const out = allocateFixed(workspace, stride, length);
    const rules = [min, max, step, divisor, multiplier, epoch, width, stride] as const;
    refuseAt(workspace.kernels.encodePostgresIntegers(values, validity, length, ...rules, out.values));
    return { ...out, validity };
  };
}

function floats(width: number): Encoding {
  const swapBytes = integers({ ...ANY_BITS, width });
  return (workspace, vector, refuseAt) => {
    const { values, width: narrow, length, validity } = vector as FixedVector;
    if (narrow === width) return swapBytes(workspace, vector, refuseAt);
    const wide = allocateFixed(workspace, width, length);
    workspace.kernels.extendFloats(values, narrow, length, width, wide.values);
    return swapBytes(workspace, { ...wide, validity }, refuseAt);
  };
}

export function allocateBytes(
  { scratch }: Workspace,
  { length, validity }: Pick<FlatVector, "length" | "validity">,
  capacity: number,
): BytesVector {
  const offsets = scratch.allocate((length + 1) * 4);
  return { kind: "bytes", length, validity, offsets, data: scratch.allocate(capacity) };
}

function numerics(type: PrimitiveType, base: BaseType): Encoding | undefined {
  const scale = type.kind === "decimal" ? type.scale : 0;
  // The server would round to the column's scale. It refuses too many digits before the point by itself.
  if (!isExactNumber(type) || scale > (numericDigits(base)?.scale ?? scale)) return undefined;
  return (workspace, vector) => {
    const narrow = vector as FixedVector;
    const isSigned = orderOf(type) === "signed";
    const width = isSigned ? Math.max(narrow.width, 8) : narrow.width * 2;
    const { values, length } = resizeIntegers(workspace, narrow, width, isSigned);
    const out = allocateBytes(workspace, vector, length * MOST_NUMERIC_BYTES);
    workspace.kernels.encodePostgresNumerics(values, width, length, scale, out.offsets, out.data);
    return out;
  };
}

/** The nanoseconds to which the server would round a column's values. An interval has its digits in the low bits. */
function resolutionOf({ modifier }: BaseType): bigint {
  return 10n ** BigInt(FRACTION_DIGITS.ns - Math.min(modifier & 0xffff, FRACTION_DIGITS.us));
}

function ticks(type: IntegralType & { unit: keyof typeof TICKS_PER_SECOND }, base: BaseType): Encoding {
  const perSecond = TICKS_PER_SECOND[type.unit];
  const strides: Record<string, number> = { timetz: TIME_WITH_ZONE_BYTES, interval: INTERVAL_BYTES };
  return integers({
    ...heldRange(type),
    width: 8,
    stride: strides[base.name],
    step: (resolutionOf(base) * perSecond) / TICKS_PER_SECOND.ns,
    divisor: perSecond / TICKS_PER_SECOND.us,
    multiplier: TICKS_PER_SECOND.us / perSecond || 1n,
    epoch: type.kind === "timestamp" ? EPOCH_DAYS * MICROS_PER_DAY : 0n,
  });
}

/** The bits of an interval's modifier that say which fields it keeps, and the one for seconds, from datetime.h. */
const keepsSeconds = ({ modifier }: BaseType) => ((modifier >> 16) & (1 << 12)) !== 0;

function intervals(base: BaseType): Encoding {
  return (workspace, vector, refuseAt) => {
    const { values, validity, length } = vector as FixedVector;
    const out = allocateFixed(workspace, INTERVAL_BYTES, length);
    refuseAt(
      workspace.kernels.encodePostgresIntervals(values, validity, length, resolutionOf(base), out.values),
    );
    return { ...out, validity };
  };
}

function texts(type: PrimitiveType, base: BaseType): Encoding {
  return (workspace, vector) => {
    const text = flatten(workspace, toText(workspace, type, vector)) as BytesVector;
    if (base.name !== "jsonb") return text;
    const { data, offsets, length } = text;
    const out = allocateBytes(workspace, text, spanOf(workspace, text).length + length);
    workspace.kernels.prefixPostgresBytes(data, offsets, length, JSONB_VERSION, out.offsets, out.data);
    return out;
  };
}

/** Nothing where the column would change such values, or has no binary form here. */
function encodingOf(type: PrimitiveType, base: BaseType): Encoding | undefined {
  if (type.kind === "null") return (workspace, { length }) => nullVector(workspace, length);
  if (base.name === "numeric") return numerics(type, base);
  const target = primitiveOf(base);
  switch (target?.kind) {
    case "int": {
      if (type.kind !== "int") return undefined;
      const { min, max } = rangeOf(target);
      return integers({ min: type.signed ? min : 0n, max, width: target.bits / 8, signed: type.signed });
    }
    case "float":
      return type.kind === "float" && type.bits <= target.bits ? floats(target.bits / 8) : undefined;
    case "string":
    case "enum":
      return isBinary(type) ? undefined : texts(type, base);
    case "json":
      return isText(type) || type.kind === "variant" ? texts(type, base) : undefined;
    case "binary":
      return isBinary(type) || type.kind === "uuid" ? unchanged : undefined;
    case "date":
      return type.kind === "date" ? integers({ ...heldRange(type), width: 4, epoch: EPOCH_DAYS }) : undefined;
    case "time":
    case "timestamp":
      return type.kind === target.kind && type.utc === target.utc ? ticks(type, base) : undefined;
    case "interval":
      if (!keepsSeconds(base)) return undefined;
      if (type.kind === "duration") return ticks(type, base);
      return type.kind === "interval" ? intervals(base) : undefined;
    default:
      return type.kind === target?.kind ? unchanged : undefined;
  }
}

export function leafEncoderOf(type: PrimitiveType, column: TableColumn): LeafEncoder | undefined {
  const encode = encodingOf(type, column.base);
  if (!encode) return undefined;
  return (workspace, vector) =>
    encode(workspace, vector, (slot) => {
      if (slot < 0) return;
      const value = formatLiteral(type, literalAt(workspace, type, vector, slot));
      throw badValue(
        `Column ${column.name}: PostgreSQL's ${column.declared} cannot hold ${value} exactly. Use a narrower or coarser type in the source.`,
        { column: column.name },
      );
    });
}
