import { join } from "node:path";
import { splitRows } from "../src/batch/row-range.ts";
import { Workspace } from "../src/batch/workspace.ts";
import { createGenerator } from "../src/generate/generator.ts";
import { loadDataset } from "../src/spec/load.ts";
import { ROOT } from "../test/support/paths.ts";

const BATCH_ROWS = 4096;
const ROUNDS = 5;

/** Nanoseconds to make a value of each column on one thread, with no format: the least over some rounds. */
export async function measureSourceCosts(spec: string): Promise<Map<string, number>> {
  const table = (await loadDataset(join(ROOT, spec))).tables[0]!;
  const workspace = new Workspace();
  const generator = createGenerator(workspace, table);
  const costs = new Map<string, number>();
  for (let round = 0; round < ROUNDS; round++) {
    for (const [column, { field }] of table.columns.entries()) {
      const begun = performance.now();
      for (const { start, count } of splitRows({ start: 0, count: table.rowCount }, BATCH_ROWS)) {
        workspace.scratch.scoped(() => generator.read(column, start, count));
      }
      const cost = ((performance.now() - begun) * 1e6) / table.rowCount;
      costs.set(field.name, Math.min(cost, costs.get(field.name) ?? Infinity));
    }
  }
  return costs;
}
