import { Memory } from "../memory";
import { GAMMA, Random } from "../random/splitmix";
import { Limbs } from "../text/limbs";
import { Hash, hashFloats, hashIntegers, hashTicks } from "../verify/hash-leaves";
import { BasicType, Collection, Metadata, TypeId, Value } from "./layout";

const OBJECT_CLASS = TypeId.Uuid + 1;
const ARRAY_CLASS = TypeId.Uuid + 2;
const NANOSECONDS_PER_MICROSECOND = 1000;
const RESULT = memory.data(8, 8);
const MAGNITUDE = memory.data(16, 16);
const QUOTIENT = memory.data(16, 16);

/** Values of different classes differ, whatever their content. */
function inClass(id: i32, hash: u64): u64 {
  return Random.mix(hash + u64(id + 1) * GAMMA);
}

/** Without the zeros that end its fraction, so that 1.00 is 1. */
function hashExactNumber(digits: usize, width: usize, storedScale: i32): u64 {
  const low = width === 16 ? load<i64>(digits) : Value.signed(digits, width);
  const high = width === 16 ? load<i64>(digits, 8) : low >> 63;
  store<i64>(MAGNITUDE, low);
  store<i64>(MAGNITUDE, high, 8);
  if (high < 0) Limbs.negate(MAGNITUDE, 4);
  let scale = storedScale;
  for (; scale > 0; scale--) {
    v128.store(QUOTIENT, v128.load(MAGNITUDE));
    if (Limbs.divide(QUOTIENT, 4, 10) !== 0) break;
    v128.store(MAGNITUDE, v128.load(QUOTIENT));
  }
  hashIntegers(MAGNITUDE, 16, true, 1, RESULT);
  return inClass(TypeId.Int8, Random.mix(load<u64>(RESULT) + u64(2 * scale + i32(high < 0))));
}

function hashPrimitive(id: i32, content: usize): u64 {
  const width = Value.widthOf(id);
  if (id >= TypeId.Int8 && id <= TypeId.Int64) return hashExactNumber(content, width, 0);
  if (Value.isDecimal(id)) return hashExactNumber(content + 1, width, load<u8>(content));
  if (Value.hasLength(id)) return inClass(id, Hash.ofBytes(content + 4, load<u32>(content)));
  if (id === TypeId.Double || id === TypeId.Float) {
    hashFloats(content, width, 1, RESULT);
    return inClass(TypeId.Double, load<u64>(RESULT));
  }
  const isInstant = id === TypeId.Instant || id === TypeId.InstantNanos;
  if (isInstant || id === TypeId.LocalTimestamp || id === TypeId.LocalTimestampNanos) {
    hashTicks(content, id < TypeId.InstantNanos ? NANOSECONDS_PER_MICROSECOND : 1, 1, RESULT);
    return inClass(isInstant ? TypeId.Instant : TypeId.LocalTimestamp, load<u64>(RESULT));
  }
  return inClass(id, Hash.ofBytes(content, width));
}

function hashValue(metadata: usize, value: usize): u64 {
  const basicType = Value.basicType(value);
  if (basicType === BasicType.Primitive) return hashPrimitive(Value.header(value), value + 1);
  if (basicType === BasicType.ShortString)
    return inClass(TypeId.String, Hash.ofBytes(value + 1, Value.header(value)));
  const isObject = basicType === BasicType.Object;
  const count = Collection.count(value);
  let sum: u64 = 0;
  for (let index: usize = 0; index < count; index++) {
    let place = u64(index + 1) * GAMMA;
    if (isObject) {
      const id = Collection.keyId(value, index);
      place = Hash.ofBytes(Metadata.key(metadata, id), Metadata.keyLength(metadata, id));
    }
    sum += Random.mix(hashValue(metadata, Collection.at(value, index)) + place);
  }
  return inClass(isObject ? OBJECT_CLASS : ARRAY_CLASS, sum);
}

/** Hashes the valid slots by the equivalence classes of VariantEncoding.md. */
export function hashVariants(offsets: usize, data: usize, validity: usize, count: usize, out: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    if (validity && !load<u8>(validity + slot)) continue;
    const metadata = data + Memory.uint32At(offsets, slot);
    store<u64>(out + (slot << 3), hashValue(metadata, Metadata.end(metadata)));
  }
}
