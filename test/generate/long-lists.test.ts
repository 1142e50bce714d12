import { expect, test } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { createGenerator } from "../../src/generate/generator.ts";
import { loadDataset } from "../../src/spec/load.ts";

const ENTRIES = 100_001;

async function generatorOf(length: number) {
  const columns = [{ name: "flags", type: "list<boolean>", length, nullRatio: 0 }];
  const workspace = new Workspace();
  const { tables } = await loadDataset({ name: "t", numRows: 2, columns });
  return { workspace, generator: createGenerator(workspace, tables[0]) };
}

test("a long list of booleans takes a few bytes an entry", async () => {
  const length = 3_000_000;
  const { workspace, generator } = await generatorOf(length);
  expect(generator.read(0, 1, 1).elements.length).toBe(length);
  expect(workspace.bytes.length).toBeLessThan(8 * length);
});

test("its entries are the same whether its row comes in a range or in a list", async () => {
  const { workspace, generator } = await generatorOf(ENTRIES);
  const bytesOf = ({ elements }) =>
    [elements.validity, elements.values].map((address) =>
      workspace.viewOf({ address, length: ENTRIES }).toString("hex"),
    );
  const rowNumbers = workspace.copyIn(BigUint64Array.of(1n)).address;
  expect(bytesOf(generator.read(0, 1, 1))).toEqual(bytesOf(generator.readAt(0, rowNumbers, 1)));
});
