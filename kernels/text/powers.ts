import { Limbs } from "./limbs";

// The powers of ten by which a double is ever scaled, each as its leading 128 bits plus one.
const LOWEST_EXPONENT = -292;
const HIGHEST_EXPONENT = 324;
const TABLE = memory.data((HIGHEST_EXPONENT - LOWEST_EXPONENT + 1) * 16, 16);

// 1,024 bits hold 5^324 above five empty limbs, and leave 2^1023 / 5^292 more than five limbs.
const LIMB_COUNT: usize = 32;
const LEADING_LIMBS: usize = 5;
const POWER = memory.data(i32(LIMB_COUNT) * 4, 16);

export class Powers {
  /** The address of the low word, which the high word follows. */
  @inline static entry(exponent: i32): usize {
    return TABLE + (usize(exponent - LOWEST_EXPONENT) << 4);
  }
}

function storeLeadingBits(exponent: i32): void {
  const end = POWER + (Limbs.significant(POWER, LIMB_COUNT) << 2);
  const shift = u64(clz(load<u32>(end - 4)));
  const entry = Powers.entry(exponent);
  for (let offset: usize = 0; offset < 16; offset += 4) {
    const pair = load<u64>(end - (LEADING_LIMBS << 2) + offset);
    store<u32>(entry + offset, u32((pair << shift) >> 32));
  }
  // No low word is all ones, so nothing carries.
  store<u64>(entry, load<u64>(entry) + 1);
}

// A power of ten has the leading bits of the same power of five.
function fillTable(): void {
  store<u32>(POWER + (LEADING_LIMBS << 2), 1);
  for (let exponent = 0; exponent <= HIGHEST_EXPONENT; exponent++) {
    storeLeadingBits(exponent);
    Limbs.multiply(POWER, LIMB_COUNT, 5);
  }
  memory.fill(POWER, 0, LIMB_COUNT << 2);
  store<u32>(POWER + (LIMB_COUNT << 2) - 4, 1 << 31);
  for (let exponent = -1; exponent >= LOWEST_EXPONENT; exponent--) {
    Limbs.divide(POWER, LIMB_COUNT, 5);
    storeLeadingBits(exponent);
  }
}

fillTable();
