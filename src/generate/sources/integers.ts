import { copyFlat } from "../../batch/append.ts";
import type { Address } from "../../batch/arena.ts";
import { bytesOfLiteral } from "../../batch/literals.ts";
import { ALL_VALID, fixedVector } from "../../batch/vector.ts";
import type { PrimitiveType } from "../../schema/types.ts";
import { MOST_DISTINCT } from "../../spec/values/kind.ts";
import { createPicker, type Picker } from "../picker.ts";
import { type Positions, positionList, positionRange } from "../positions.ts";
import type { Numbering, SourceContext, ValueSource, ValuesOf } from "../source.ts";
import { integerWidth, stepCounter, steppedIntegers } from "./sequence.ts";

/** A range this small is born as a dictionary, which spares writers a hash table and text its formatting. */
const DICTIONARY_SPAN = 4096n;

/** `start + index * step` for the uint64 indices at an address. */
function atIndices(context: SourceContext, start: bigint, step: bigint) {
  return (indices: Address, { count }: Positions, validity: Address) =>
    steppedIntegers(context, positionList(indices, count), validity, { start, step });
}

function drawer(context: SourceContext, min: bigint, span: bigint): (positions: Positions) => Address {
  const { workspace, type } = context;
  const random = context.stream("values");
  const width = integerWidth(context);
  if (width === 4) return (positions) => random.uniform32(positions, span, min);
  if (width === 8) return (positions) => random.uniform64(positions, span, min);
  if (span <= 2n ** 64n) {
    const valuesAt = atIndices(context, min, 1n);
    return (positions) => valuesAt(random.uniform64(positions, span), positions, ALL_VALID).values;
  }
  const lowest = workspace.copyIn(bytesOfLiteral(workspace, type as PrimitiveType, min), workspace.constants);
  const last = span - 1n;
  return (positions) => {
    const values = workspace.scratch.allocate(positions.count * width);
    workspace.kernels.scaleDraws128(random.bits64(positions), positions.count, last, last >> 64n, values);
    workspace.kernels.addIntegers(values, lowest.address, 0, width, positions.count);
    return values;
  };
}

function fromDictionary(
  context: SourceContext,
  min: bigint,
  span: bigint,
  picker: Picker,
): ValueSource["at"] {
  const { workspace } = context;
  const entries = () =>
    steppedIntegers(context, positionRange(0, Number(span)), ALL_VALID, { start: min, step: 1n });
  const dictionary = workspace.scratch.scoped(() => copyFlat(workspace, entries(), workspace.constants));
  return (positions, validity) => {
    const indices = picker.indices32(positions);
    return { kind: "dictionary", length: positions.count, validity, indices, dictionary };
  };
}

function fromDraws(context: SourceContext, min: bigint, span: bigint): ValueSource["at"] {
  const draw = drawer(context, min, span);
  const width = integerWidth(context);
  return (positions, validity) => fixedVector(draw(positions), width, positions.count, validity);
}

function fromPicks(context: SourceContext, min: bigint, { indices64, step }: Picker): ValueSource["at"] {
  const valuesAt = atIndices(context, min, step);
  return (positions, validity) => valuesAt(indices64(positions), positions, validity);
}

/** Where there are more values than indices, an index stands for a run of them, and the position picks one. */
function numberRange(context: SourceContext, min: bigint, span: bigint): Numbering {
  const count = span < MOST_DISTINCT ? span : MOST_DISTINCT;
  const step = span / count;
  const drawInRun = drawer(context, 0n, step);
  const valuesAt = atIndices(context, min, step);
  return {
    count,
    indicesOf: span <= 2n ** 64n ? stepCounter(context, { start: min, step }, step - 1n) : undefined,
    at(indices, positions, validity) {
      const vector = valuesAt(indices, positions, validity);
      const { values, width, length } = vector;
      if (step > 1n)
        context.workspace.kernels.addIntegers(values, drawInRun(positions), width, width, length);
      return vector;
    },
  };
}

export function integers(
  context: SourceContext,
  { min, max, distribution }: ValuesOf<"integers">,
): ValueSource {
  const span = max - min + 1n;
  const numbered = (): Numbering => numberRange(context, min, span);
  if (!distribution && span > DICTIONARY_SPAN) return { at: fromDraws(context, min, span), numbered };
  const picker = createPicker(context, span, distribution);
  const at =
    span > DICTIONARY_SPAN ? fromPicks(context, min, picker) : fromDictionary(context, min, span, picker);
  return { at, numbered };
}

export function multiples(
  context: SourceContext,
  { min, max, step, distribution }: ValuesOf<"multiples">,
): ValueSource {
  const span = (max - min) / step + 1n;
  const picker = createPicker(context, span, distribution);
  const count = span < MOST_DISTINCT ? span : MOST_DISTINCT;
  return {
    at: fromPicks(context, min, { ...picker, step: picker.step * step }),
    numbered: () => ({
      count,
      at: atIndices(context, min, step),
      indicesOf: stepCounter(context, { start: min, step }),
    }),
  };
}
