import { formatLiteral } from "../../schema/literal-format.ts";
import { rangeOf } from "../../schema/literal-primitive.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { type IntegralType, isIntegral } from "../../schema/types.ts";
import type { Written } from "../../schema/written.ts";
import type { Values } from "../dataset.ts";
import { amount, written } from "../key-kinds.ts";
import { group } from "../keys.ts";
import { stepsTaken } from "../values/numbers.ts";
import { checkSums } from "./derived.ts";
import { defaultRange, parseBound } from "./range.ts";
import type { SourceContext, SourceDefinition } from "./source.ts";
import { parseStep } from "./steps.ts";

const SEQUENCE_KEYS = {
  sequence: group(
    {
      start: written("The value in row 0. By default 0, or the start of the type's default range."),
      step: written(
        'Added for each row; 1 by default. For dates and times, their unit or a span like "15m".',
      ),
      repeat: amount("How many rows in a run share each value; 1 by default. With a fraction, on average."),
      jitter: written("Each value is raised by a random amount up to this, written like the step."),
    },
    "Values that rise or fall by a step.",
  ),
};

/** Jitter is an offset from the even sequence. */
function withJitter(values: Values, jitter: Written, context: SourceContext): Values | undefined {
  const { field } = context;
  const place = context.place.at("sequence", "jitter");
  const max = place.attempt(() => parseStep(field.type as IntegralType, jitter));
  if (max === undefined) return undefined;
  if (max < 0n) return place.report('"jitter" is the most that is added to a value. Write 0 or more.');
  if (max === 0n) return values;
  const from = { field, streamPath: place.columnPath, nullRatio: 0, values };
  return checkSums({ kind: "offset", from, min: 0n, max }, context, place);
}

export const sequence: SourceDefinition<typeof SEQUENCE_KEYS> = {
  keys: SEQUENCE_KEYS,
  askedBy: "sequence",
  suits: isIntegral,
  followsPosition: true,
  read({ sequence: keys = {} }, context) {
    const { field, place, positionCount } = context;
    const type = field.type as IntegralType;
    const defaultStart = type.kind === "timestamp" ? defaultRange(type).min : 0n;
    const start = place
      .at("sequence", "start")
      .attempt(() => (keys.start === undefined ? defaultStart : parseBound(type, keys.start)));
    const step = place.at("sequence", "step").attempt(() => parseStep(type, keys.step ?? 1));
    if (start === undefined || step === undefined) return undefined;
    const { min, max } = rangeOf(type);
    const { repeat = 1 } = keys;
    if (repeat < 1)
      return place
        .at("sequence", "repeat")
        .report('"repeat" counts the rows of each value. Write 1 or more.');
    const last = start + stepsTaken(positionCount, repeat) * step;
    if (positionCount === 0n || (last >= min && last <= max)) {
      const values: Values =
        repeat === 1 ? { kind: "sequence", start, step } : { kind: "runs", start, step, repeat };
      return withJitter(values, keys.jitter ?? 0, context);
    }
    const end = step > 0n ? max : min;
    const room = (end - start) / step + 1n;
    return place
      .at("sequence")
      .report(
        `The sequence passes ${formatLiteral(type, end)}, the end of ${typeName(type)}, after ${room} values, and the rows asked for need ${stepsTaken(positionCount, repeat) + 1n}. Use a wider type, a smaller step or fewer rows.`,
      );
  },
};
