import { expect, it } from "vitest";
import { DictionaryBuilder } from "../../src/batch/dictionary.ts";
import { vectorOfBytes } from "../../src/batch/literals.ts";
import { Workspace } from "../../src/batch/workspace.ts";

function indicesOf(limits: { entries: number; bytes: number }, batches: string[][]) {
  const workspace = new Workspace();
  const builder = new DictionaryBuilder(workspace, workspace.createArena(), undefined, limits, {
    entries: 1,
    bytes: 1,
  });
  return batches.map((words) => {
    const indices = builder.add(
      vectorOfBytes(
        workspace,
        words.map((word) => Buffer.from(word)),
        undefined,
      ),
    );
    return indices && words.map((_, slot) => workspace.uint32At(indices, slot));
  });
}

const BATCHES = [
  ["one", "", "one"],
  ["two", "three", "", "four", "one"],
];

it("keeps its indices as it grows to its limits", () => {
  expect(indicesOf({ entries: 5, bytes: 15 }, BATCHES)).toEqual([
    [0, 1, 0],
    [2, 3, 1, 4, 0],
  ]);
});

it.each([
  { entries: 4, bytes: 15 },
  { entries: 5, bytes: 14 },
])("is full at %o", (limits) => {
  expect(indicesOf(limits, BATCHES)).toEqual([[0, 1, 0], undefined]);
});
