import type { Bounds } from "./dataset.ts";
import type { Place } from "./problems.ts";

/** Whether the ends are in order; if not, that is reported. `names` are their keys among `keys`. */
export function checkRange<Value extends number | bigint>(
  { min, max }: Bounds<Value>,
  keys: object,
  place: Place,
  show: (value: Value) => string = String,
  names: Bounds<string> = { min: "min", max: "max" },
): boolean {
  if (min <= max) return true;
  const missing = [names.min, names.max].find((name) => !(name in keys));
  const remedy = missing ? `Add "${missing}", as that is its default.` : "Swap them.";
  place
    .at(missing === names.min ? names.max : names.min)
    .report(`"${names.min}" (${show(min)}) is above "${names.max}" (${show(max)}). ${remedy}`);
  return false;
}

/** Parses the ends that are given. `undefined` after reporting a problem. */
export function readEnds<Written, Value extends number | bigint>(
  keys: Partial<Bounds<Written>>,
  place: Place,
  defaults: Bounds<Value>,
  parse: (written: Written) => Value,
  show?: (value: Value) => string,
): Bounds<Value> | undefined {
  const [min, max] = (["min", "max"] as const).map((end) =>
    keys[end] === undefined ? defaults[end] : place.at(end).attempt(() => parse(keys[end]!)),
  );
  if (min === undefined || max === undefined) return undefined;
  return checkRange({ min, max }, keys, place, show) ? { min, max } : undefined;
}
