// Arithmetic on int64 values. The spec's checks prove that it cannot overflow or divide by 0, but not for null slots.

export enum Arithmetic {
  Add = 0,
  Subtract = 1,
  Multiply = 2,
  Divide = 3,
  Remainder = 4,
  /** Halves go away from 0. The divisor is positive. */
  DivideRounding = 5,
}

class Operands {
  /** WebAssembly traps on a division by 0, and on one of the least value by -1. */
  @inline static quotient(dividend: i64, divisor: i64): i64 {
    return divisor === 0 || divisor === -1 ? dividend * divisor : dividend / divisor;
  }

  @inline static combine(operator: Arithmetic, left: i64, right: i64): i64 {
    if (operator === Arithmetic.Add) return left + right;
    if (operator === Arithmetic.Subtract) return left - right;
    if (operator === Arithmetic.Multiply) return left * right;
    const quotient = Operands.quotient(left, right);
    if (operator === Arithmetic.Divide) return quotient;
    const remainder = left - quotient * right;
    if (operator === Arithmetic.Remainder) return remainder;
    return abs(remainder) * 2 < right ? quotient : quotient + (left < 0 ? -1 : 1);
  }
}

/** A `stride` of 0 takes the same right operand for all. `out` may be either input. */
export function combineInt64(
  operator: Arithmetic,
  left: usize,
  right: usize,
  stride: usize,
  count: usize,
  out: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const result = Operands.combine(
      operator,
      load<i64>(left + (slot << 3)),
      load<i64>(right + slot * stride),
    );
    store<i64>(out + (slot << 3), result);
  }
}

/** Copies integers that fit an int64 between the widths 4, 8 and 16. */
export function changeIntegerWidth(
  values: usize,
  width: usize,
  signed: bool,
  count: usize,
  outWidth: usize,
  out: usize,
): void {
  const mask: i64 = signed ? -1 : i64(u32.MAX_VALUE);
  for (let slot: usize = 0; slot < count; slot++) {
    const source = values + slot * width;
    const target = out + slot * outWidth;
    const value = width === 4 ? i64(load<i32>(source)) & mask : load<i64>(source);
    if (outWidth === 4) store<i32>(target, i32(value));
    else store<i64>(target, value);
    if (outWidth === 16) store<i64>(target, value >> 63, 8);
  }
}
