import fc from "fast-check";
import { expect, test } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { tokenize } from "../../src/formats/csv/read/tokenizer.ts";

const workspace = new Workspace();

function split(text, columnCount, rowLimit, nullText, skipsSpaces) {
  return workspace.scratch.scoped(() => {
    // What lies after the text must not count.
    const { address } = workspace.copyIn(Buffer.from(`${text}\n",\n`));
    const shape = { delimiter: ",", escapes: "doubledQuotes", nullText, columnCount, skipsSpaces } as const;
    const { rows, column, stop } = tokenize(workspace, shape, { address, length: text.length }, rowLimit);
    const pieces = [rows, ...Array.from({ length: columnCount }, (_, index) => column(index))];
    return {
      stop: stop.reason === "none" ? stop.rest : stop,
      pieces: pieces.map(({ address, count }) =>
        workspace.viewOf({ address, length: count * 8 }).toString("hex"),
      ),
    };
  });
}

const field = fc.oneof(
  { arbitrary: fc.stringMatching(/^[aN]{0,40}$/), weight: 30 },
  { arbitrary: fc.stringMatching(/^"([a,\r\n]|""){0,40}"$/), weight: 15 },
  { arbitrary: fc.stringMatching(/^[a",\r\n]{1,4}$/), weight: 1 },
);
const table = fc.integer({ min: 1, max: 5 }).chain((columnCount) => {
  const fields = fc.array(field, { minLength: columnCount, maxLength: columnCount });
  const line = fc
    .tuple(fields, fc.constantFrom("\n", "\r\n", "\r"))
    .map(([cells, end]) => cells.join() + end);
  const text = fc.tuple(fc.array(line, { maxLength: 20, size: "max" }), fc.nat(2));
  return fc.tuple(
    text.map(([lines, cut]) => lines.join("").slice(0, -cut || undefined)),
    fc.constant(columnCount),
    fc.constantFrom(3, Infinity),
    fc.constantFrom("", "N"),
  );
});

// Skipping spaces changes nothing in text without any, but it takes the rows a field at a time.
test("splitting by masks gives the pieces and faults of splitting field by field", () => {
  fc.assert(
    fc.property(table, (given) => {
      expect(split(...given, false)).toEqual(split(...given, true));
    }),
    { seed: 5, numRuns: 2000 },
  );
});
