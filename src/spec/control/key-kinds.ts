import { array, type core, length, meta, pipe, refine, transform, unknown } from "zod/mini";
import { isNumeric, numberText, shown, type Written } from "../../schema/written.ts";
import { type Key, wholeNumber } from "../key-kinds.ts";

// The kinds of value that only control files have, since they take numbers and text for each other.

const WHOLE_NUMBER_TEXT = /^\s*[+-]?\d+\s*$/;

/** A whole number, which may stand in quotes. */
export function count(min: number, max: number, description: string): Key<number, unknown> {
  const forms = [
    { type: "integer", minimum: min, maximum: max },
    { type: "string", pattern: WHOLE_NUMBER_TEXT.source },
  ];
  const unquote = (value: unknown): number =>
    (typeof value === "string" && WHOLE_NUMBER_TEXT.test(value) ? Number(value) : value) as number;
  const described = unknown().check(meta({ description, anyOf: forms }));
  return pipe(pipe(described, transform(unquote)), wholeNumber(min, max, description) as Key<number>);
}

/** A number, which may stand in quotes. Its field's type says how it is read. */
export function bound(description: string): Key<Written> {
  return unknown().check(meta({ description, type: ["number", "string"] })) as Key<Written>;
}

/** Text, or a number or boolean that is taken as its text. */
export function scalarText(description: string): Key<string, unknown> {
  const isScalar = (value: unknown): boolean =>
    typeof value === "string"
      ? !/\p{Surrogate}/u.test(value)
      : isNumeric(value) || typeof value === "boolean";
  const scalar = unknown().check(
    refine(isScalar, { error: ({ input }) => `must be text or a number, not ${shown(input)}.` }),
    meta({ description, type: ["string", "number", "boolean"] }),
  );
  return pipe(
    scalar,
    transform((value) => (isNumeric(value) ? numberText(value) : String(value))),
  );
}

/** One entry for the start and one for the stop. */
export function pairOf<Item extends core.$ZodType>(
  item: Item,
  description: string,
): Key<core.output<Item>[], unknown> {
  const message = {
    error: ({ input }: { input?: unknown }) => `must be a pair, [start, stop], not ${shown(input)}.`,
  };
  return array(item, message).check(length(2, message), meta({ description }));
}
