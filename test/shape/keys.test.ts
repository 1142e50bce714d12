import { expect, test } from "vitest";
import { loadDataset } from "../../src/spec/load.ts";
import { cellsOf, withTables } from "./support.ts";

const KEYS = [
  { name: "falling", type: "int32", sequence: { start: 9, step: -3 } },
  { name: "uuid", type: "uuid", unique: true },
  { name: "text", type: "string", unique: true },
  { name: "code", type: "string", template: "C-{falling}" },
];

function specOf(parentRows, keys) {
  const foreign = KEYS.map(({ name, type }) => ({ name, type, references: `parent.${name}`, ...keys }));
  const nested = { name: "nested", type: "list<uuid>", element: { references: "parent.uuid" } };
  return {
    defaultNullRatio: 0,
    tables: [
      { name: "child", numRows: 20_000, columns: [...foreign, nested] },
      {
        name: "parent",
        numRows: parentRows,
        columns: [...KEYS, { name: "boss", type: "uuid", references: "parent.uuid" }],
      },
    ],
  };
}

const joinedShares = `SELECT ${KEYS.map(({ name }) => `avg((${name} IN (SELECT ${name} FROM parent))::INT)`)} FROM child`;

test.for([
  [1, {}, {}],
  [300, { distribution: "normal" }, { startRow: 1_000_000 }],
  [30_000, { distribution: "zipf" }, { edges: true }],
  [30_000, { pool: 10 }, { startRow: 5 }],
])("keys to %d rows with %j and %j all join", ([parentRows, keys, options]) =>
  withTables(specOf(parentRows, keys), options, async (ask) => {
    expect(await ask(joinedShares)).toEqual([1, 1, 1, 1]);
    const others = "SELECT unnest(nested) AS uuid FROM child UNION ALL SELECT boss FROM parent";
    expect(await ask(`SELECT count(*) FROM (${others}) ANTI JOIN parent USING (uuid)`)).toEqual([0]);
  }),
);

test.for([
  [300, 0.25],
  [30_000, 0.25],
  [300, 1],
])("keys to %d rows have a share of %d orphans", ([parentRows, orphanRatio]) =>
  withTables(specOf(parentRows, { orphanRatio }), {}, async (ask) => {
    for (const share of await ask(joinedShares)) expect(share).toBeCloseTo(1 - orphanRatio, 1.7);
  }),
);

test.for([0, 77_777])("unique keys are one to one from row %d on", (startRow) =>
  withTables(specOf(20_000, { unique: true }), { startRow }, async (ask) => {
    expect(await ask("SELECT count(DISTINCT code) FROM child JOIN parent USING (code)")).toEqual([20_000]);
  }),
);

test("unique keys in lists, and keys to unique keys, join from a later row on", () => {
  const key = (name, references, keys) => ({ name, type: "int32", references, ...keys });
  const tables = [
    { name: "a", numRows: 400, columns: [{ name: "id", type: "int32", sequence: {} }] },
    { name: "b", numRows: 200, columns: [key("id", "a.id", { unique: true })] },
    {
      name: "c",
      numRows: 100,
      columns: [
        { name: "ids", type: "list<int32>", length: 2, element: { references: "b.id", unique: true } },
        key("orphan", "b.id", { orphanRatio: 1 }),
      ],
    },
  ];
  return withTables({ defaultNullRatio: 0, tables }, { startRow: 5000 }, async (ask) => {
    const entries = "SELECT unnest(ids) AS id FROM c";
    expect(await ask(`SELECT count(DISTINCT id) FROM (${entries}) JOIN b USING (id)`)).toEqual([200]);
    expect(await ask("SELECT count(*) FROM c JOIN b ON orphan = id")).toEqual([0]);
  });
});

test("a parent of a trillion rows costs nothing", async () => {
  const id = { name: "id", type: "int64", repetition: "REQUIRED" };
  const { tables } = await loadDataset({
    tables: [
      { name: "child", columns: [{ ...id, references: "parent.id" }] },
      { name: "parent", numRows: 1e12, columns: [{ ...id, sequence: {} }] },
    ],
  });
  const keys = cellsOf(tables[0]).id;
  expect([keys.every((key) => key < 1e12), keys.some((key) => key > 9e11)]).toEqual([true, true]);
});

test("equal columns of two tables differ, and scaling keeps a table's first rows and its last", async () => {
  const spec = {
    tables: ["a", "b"].map((name) => ({ name, numRows: 20, columns: [{ name: "c", type: "int64" }] })),
  };
  const cellsAt = async (scale) =>
    (await loadDataset(spec, { scale })).tables.map((table) => cellsOf(table).c);
  const [first, second] = await cellsAt(1);
  expect(first).not.toEqual(second);
  expect(await cellsAt(0.001)).toEqual([first.slice(0, 1), second.slice(0, 1)]);
});
