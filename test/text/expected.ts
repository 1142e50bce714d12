// Each type's text, worked out with JavaScript's own BigInt, Date and number printing.

const FRACTION_DIGITS = { s: 0, ms: 3, us: 6, ns: 9 };
const DAYS_PER_ERA = 146_097n;

const floorDivide = (value, divisor) => value / divisor - (value % divisor < 0n ? 1n : 0n);

function decimalText(unscaled, scale) {
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

function dateText(days) {
  const eras = floorDivide(days, DAYS_PER_ERA);
  const iso = new Date(Number(days - eras * DAYS_PER_ERA) * 86_400_000).toISOString();
  const year = BigInt(iso.slice(0, 4)) + eras * 400n;
  return `${year < 0n ? "-" : ""}${String(year < 0n ? -year : year).padStart(4, "0")}${iso.slice(4, 10)}`;
}

function timeText(ticks, digits) {
  if (ticks < 0n) return `-${timeText(-ticks, digits)}`;
  const [whole, fraction] = decimalText(ticks, digits).split(".");
  const seconds = BigInt(whole);
  const clock = [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n];
  return clock.map((part) => String(part).padStart(2, "0")).join(":") + (fraction ? `.${fraction}` : "");
}

/** Lays out the digits that JavaScript finds shortest for a double. */
function doubleText(value) {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const withPoint = (digits) => (digits.includes(".") ? digits : `${digits}.0`);
  const [digits, exponent] = value.toExponential().split("e");
  return Number(exponent) >= -4 && Number(exponent) < 16
    ? withPoint(String(value))
    : `${withPoint(digits)}e${Number(exponent)}`;
}

/** The double with the fewest digits that `round` takes back to the value; of those the nearest, then the even. */
function shortestWithin(value, round) {
  if (!Number.isFinite(value) || value === 0) return value;
  if (value < 0) return -shortestWithin(-value, round);
  const [exact, exponent] = value.toExponential(100).replace(".", "").split("e");
  for (let count = 1; ; count++) {
    const below = BigInt(exact.slice(0, count));
    const rest = exact.slice(count);
    const half = "5".padEnd(rest.length, "0");
    const preferAbove = rest > half || (rest === half && below % 2n === 1n);
    const found = (preferAbove ? [below + 1n, below] : [below, below + 1n])
      .map((digits) => Number(`${digits}e${Number(exponent) - count + 1}`))
      .find((candidate) => round(candidate) === value);
    if (found !== undefined) return found;
  }
}

export function roundToHalf(value) {
  const step = 2 ** Math.max(Math.floor(Math.log2(Math.abs(value))) - 10, -24);
  // Adding and taking away 2^52 rounds to a whole number, ties to even.
  const rounded = (Math.abs(value) / step + 2 ** 52 - 2 ** 52) * step;
  return Math.sign(value) * (rounded > 65_504 ? Infinity : rounded);
}

export function expectedText(type, value) {
  if (value === null) return null;
  const digits = FRACTION_DIGITS[type.unit];
  switch (type.kind) {
    case "float":
      if (type.bits === 64) return doubleText(value);
      return doubleText(shortestWithin(value, type.bits === 32 ? Math.fround : roundToHalf));
    case "decimal":
      return decimalText(value, type.scale);
    case "date":
      return dateText(value);
    case "time":
      return timeText(value, digits);
    case "timestamp": {
      const ticksPerDay = 86_400n * 10n ** BigInt(digits);
      const days = floorDivide(value, ticksPerDay);
      return `${dateText(days)}T${timeText(value - days * ticksPerDay, digits)}${type.utc ? "Z" : ""}`;
    }
    case "duration":
      return `PT${decimalText(value, digits)}S`;
    case "interval": {
      const bytes = Buffer.from(value);
      return `P${bytes.readInt32LE(0)}M${bytes.readInt32LE(4)}DT${decimalText(bytes.readBigInt64LE(8), 9)}S`;
    }
    case "uuid":
      return Buffer.from(value)
        .toString("hex")
        .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
    default:
      return value instanceof Uint8Array ? Buffer.from(value).toString("hex") : String(value);
  }
}

/** Exact JSON text, with strings escaped by JSON.stringify. */
export function expectedJson(type, value) {
  if (value === null) return "null";
  const member = (name, field, entry) => `${JSON.stringify(name)}:${expectedJson(field.type, entry)}`;
  switch (type.kind) {
    case "list":
      return `[${value.map((entry) => expectedJson(type.element.type, entry))}]`;
    case "struct":
      return `{${type.fields.map((field, index) => member(field.name, field, value[index]))}}`;
    case "map":
      if (["list", "map", "struct"].includes(type.key.type.kind)) {
        return `[${value.map((pair) => expectedJson({ kind: "struct", fields: [type.key, type.value] }, pair))}]`;
      }
      return `{${value.map(([key, entry]) => member(expectedText(type.key.type, key), type.value, entry))}}`;
    default: {
      const isBare = type.kind === "boolean" || type.kind === "int" || Number.isFinite(value);
      return isBare ? expectedText(type, value) : JSON.stringify(expectedText(type, value));
    }
  }
}
