/** The number `digits * 10 ** exponent`, where `digits` does not end in 0. */
export interface Decimal {
  digits: bigint;
  exponent: number;
}

const NUMBER = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i;
/** Past every type's range, and keeps `1e999999999` from being worked out. */
const MOST_SHIFT = 400;

export function parseDecimal(text: string): Decimal | undefined {
  const match = NUMBER.exec(text);
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", exponent = "0"] = match;
  const digits = [...whole, ...fraction];
  const end = digits.findLastIndex((digit) => digit !== "0") + 1;
  if (end === 0) return { digits: 0n, exponent: 0 };
  return {
    digits: BigInt(sign + digits.slice(0, end).join("")),
    exponent: Number(exponent) + whole.length - end,
  };
}

/** The number times `10 ** scale`, or `undefined` if that is not whole. */
export function unscaled({ digits, exponent }: Decimal, scale: number): bigint | undefined {
  if (digits === 0n) return 0n;
  const shift = exponent + scale;
  return shift < 0 ? undefined : digits * 10n ** BigInt(Math.min(shift, MOST_SHIFT));
}

export function formatScaled(stored: bigint, scale: number): string {
  if (scale <= 0) return String(stored * 10n ** BigInt(-scale));
  const digits = String(stored < 0n ? -stored : stored).padStart(scale + 1, "0");
  return `${stored < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

const NARROW_FLOATS = {
  16: { fractionBits: 10, leastExponent: -14, mostExponent: 15 },
  32: { fractionBits: 23, leastExponent: -126, mostExponent: 127 },
};

/** Positive where the magnitude of `decimal` is above `multiple * 2 ** power`, and 0 where they are equal. */
function excessOver({ digits, exponent }: Decimal, multiple: number, power: number): bigint {
  const raised = (base: bigint, times: number): bigint => base ** BigInt(Math.max(times, 0));
  const magnitude = digits < 0n ? -digits : digits;
  return (
    magnitude * raised(10n, exponent) * raised(2n, -power) -
    BigInt(multiple) * raised(2n, power) * raised(10n, -exponent)
  );
}

/** The float nearest to a number in decimal text, ties to even; infinite where it is too large. */
export function nearestFloat(bits: 16 | 32 | 64, text: string): number {
  const double = Number(text);
  if (bits === 64 || double === 0 || !Number.isFinite(double)) return double;
  const { fractionBits, leastExponent, mostExponent } = NARROW_FLOATS[bits];
  const magnitude = Math.abs(double);
  let exponent = leastExponent;
  while (exponent < mostExponent && magnitude >= 2 ** (exponent + 1)) exponent++;
  const power = exponent - fractionBits;
  const steps = magnitude / 2 ** power;
  let nearest = Math.round(steps);
  if (steps % 1 === 0.5) {
    // Rounding to a double may have made the tie, so the text decides.
    const excess = excessOver(parseDecimal(text)!, steps * 2, power - 1);
    if (excess < 0n || (excess === 0n && nearest % 2 === 1)) nearest--;
  }
  const rounded = nearest * 2 ** power;
  return Math.sign(double) * (rounded < 2 ** (mostExponent + 1) ? rounded : Infinity);
}

/** Short text that reads back as the same float. */
export function formatFloat(bits: 16 | 32 | 64, value: number): string {
  if (Object.is(value, -0)) return "-0";
  const isPlain = bits === 64 || !Number.isFinite(value) || Number.isSafeInteger(value);
  const mostDigits = isPlain ? 0 : 9;
  for (let digits = 1; digits <= mostDigits; digits++) {
    const text = String(Number(value.toPrecision(digits)));
    if (nearestFloat(bits, text) === value) return text;
  }
  return String(value);
}
