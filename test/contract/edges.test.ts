import { describe, expect, test } from "vitest";
import { canHold as orcCanHold } from "../../src/formats/orc/limits.ts";
import { omitEdges } from "../../src/spec/edges/omit.ts";
import { loadDataset } from "../../src/spec/load.ts";
import { LEAF_TYPES, NESTED_COLUMNS, specOf } from "./specs.ts";
import { expectRoundTrip, expectTable, FORMATS, write } from "./support.ts";

const EDGES = { edges: true };
/** From these counts on, every small case and every large one is certain to come. */
const ROWS_FOR_SMALL_CASES = 700;
const ROWS_FOR_LARGE_CASES = 10_000;

const isTimestamp = (type: string) => type.startsWith("timestamp");
const columnsOf = (types: string[]) => types.map((type) => ({ name: type, type }));

describe.each(FORMATS)("%s gives back the edge values", (format) => {
  test("of the types without children", () => {
    const types = LEAF_TYPES.filter((type) => !isTimestamp(type));
    return expectRoundTrip(format, specOf(ROWS_FOR_SMALL_CASES, columnsOf(types)), EDGES);
  });

  test("of timestamps, but for the last second of 1969 in ORC", async () => {
    const spec = specOf(ROWS_FOR_SMALL_CASES, columnsOf(LEAF_TYPES.filter(isTimestamp)));
    const { dataset } = omitEdges(await loadDataset(spec, EDGES), format === "orc" ? orcCanHold : () => true);
    await expectTable(format, await write(format, spec, EDGES), dataset.tables[0]!);
  });

  test("of nested types", () => {
    const columns = NESTED_COLUMNS.map((column) => ({ ...column, edges: { ratio: 1 } }));
    return expectRoundTrip(format, specOf(ROWS_FOR_SMALL_CASES, columns));
  });

  test("that are longer than a page", () =>
    expectRoundTrip(format, specOf(ROWS_FOR_LARGE_CASES, columnsOf(["string", "list<int64>"])), EDGES));
});

test("ORC refuses a stated value in the last second of 1969, and names the column", async () => {
  const columns = [{ name: "moment", type: "timestamp(ms)", nullRatio: 0, set: ["1969-12-31T23:59:59.500"] }];
  await expect(write("orc", specOf(1, columns))).rejects.toThrow(/moment.*1969/s);
});
