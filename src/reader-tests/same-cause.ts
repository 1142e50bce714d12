import { isDeepStrictEqual } from "node:util";
import { testsOf, VALUE_COLUMN } from "./cases/condition.ts";
import { coreValues } from "./cases/values.ts";
import type { Cause } from "./causes.ts";
import { familyOf, gistOf, queryKindOf } from "./signature.ts";

/** A filter that misjudges a row loses it, and the opposite filter adds it. */
function effectOf({ symptom }: Cause): string {
  return symptom.replace(/^(loses|adds) /, "misjudges ");
}

function layoutOf({ sample }: Cause): string {
  return String(sample.features.toSorted());
}

function valuesOf({ sample, query }: Cause): { stored: unknown[]; compared: unknown[] } {
  const tests = query.condition ? testsOf(query.condition) : [];
  return {
    stored: sample.rows.map(({ value }) => value),
    compared: tests.flatMap(({ path, values }) => (path[0] === VALUE_COLUMN ? values : [])),
  };
}

/** Shrinking has put the type's plainest value everywhere, so no value is to blame. */
function needsNoValue(cause: Cause): boolean {
  const [plainest] = coreValues(cause.sample.field.type);
  return Object.values(valuesOf(cause))
    .flat()
    .every((value) => isDeepStrictEqual(value, plainest));
}

function hasSameInput(first: Cause, second: Cause): boolean {
  return (
    familyOf(first.sample.field.type) === familyOf(second.sample.field.type) &&
    isDeepStrictEqual(valuesOf(first), valuesOf(second))
  );
}

/** Whether the same wrong values came. Lost rows look alike whatever loses them, so they tell nothing. */
function hasSameAnswer(first: Cause, second: Cause): boolean {
  const [one, other] = [first, second].map(({ failure: { found, comparison }, sample }) => {
    const place = found?.fields.findIndex(({ name }) => name === sample.field.name) ?? -1;
    return comparison?.unexpected.length === 0 ? undefined : found?.columns[place];
  });
  return one !== undefined && isDeepStrictEqual(one, other);
}

/** Whether two shrunk failures are most likely one bug of the reader. */
export function haveSameCause(first: Cause, second: Cause): boolean {
  if (first.sample.format !== second.sample.format || effectOf(first) !== effectOf(second)) return false;
  if (first.failure.kind === "refusal")
    return gistOf(first.failure.message!) === gistOf(second.failure.message!);
  if (queryKindOf(first.query) !== queryKindOf(second.query)) return false;
  if (layoutOf(first) !== layoutOf(second))
    return hasSameInput(first, second) && hasSameAnswer(first, second);
  return (
    hasSameInput(first, second) || (layoutOf(first) !== "" && needsNoValue(first) && needsNoValue(second))
  );
}
