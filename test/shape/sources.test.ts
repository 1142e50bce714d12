import { createHash } from "node:crypto";
import { inspect } from "node:util";
import { expect, test } from "vitest";
import { loadDataset } from "../../src/spec/load.ts";
import { cellsOf } from "./support.ts";

const REALISTIC = [
  "firstName",
  "lastName",
  "name",
  "email",
  "company",
  "city",
  "country",
  "countryCode",
  "url",
  "sentence",
];
const SOURCES = {
  id: { type: "int64", sequence: {}, nullRatio: 0 },
  normal: { type: "double", min: 0, max: 1, distribution: "normal" },
  logNormal: { type: "decimal(30,2)", distribution: { type: "logNormal", median: 20 } },
  exponential: { type: "timestamp(us)", distribution: "exponential" },
  zipf: { type: "int32", distribution: "zipf" },
  rounded: { type: "float", min: 0, max: 9, decimals: 1 },
  unique: { type: "int64", unique: true },
  uniqueText: { type: "string", unique: true },
  cardinality: { type: "string", cardinality: 100 },
  pool: { type: "uuid", pool: 100_000, distribution: "zipf" },
  jitter: { type: "timestamp(ms)", sequence: { step: "1s", jitter: "3s" } },
  offset: { type: "int64", offset: { from: "id", max: 99 } },
  pattern: { type: "string", pattern: "A-####-??*" },
  ip: { type: "string", ip: {} },
  template: { type: "string", template: "{pattern}/{normal}" },
  reference: { type: "int64", references: "t.id", orphanRatio: 0.2 },
  edges: { type: "list<map<string,timestamp(us)>>", length: { max: 4 }, edges: { ratio: 0.5 } },
  ...Object.fromEntries(REALISTIC.map((realistic) => [realistic, { type: "string", realistic }])),
};
const COLUMNS = Object.entries(SOURCES).map(([name, column]) => ({ name, ...column }));

test("seeded values are part of the interface", async () => {
  const { tables } = await loadDataset({ name: "t", columns: COLUMNS });
  const digestOf = (values) => {
    const text = JSON.stringify(values, (_, value) => (typeof value === "bigint" ? inspect(value) : value));
    return createHash("sha256").update(text).digest("hex").slice(0, 16);
  };
  const digests = Object.entries(cellsOf(tables[0])).map(([name, values]) => [name, digestOf(values)]);
  expect(Object.fromEntries(digests)).toMatchInlineSnapshot(`
    {
      "cardinality": "5e3f7f677d4e808c",
      "city": "76e3e1552cb909fe",
      "company": "43dac1dfa8c18dc9",
      "country": "7fc9cf51e0990915",
      "countryCode": "8bff5f5e80c2baeb",
      "edges": "3078eca96aca04e6",
      "email": "18f26afb70362604",
      "exponential": "7afa05854c719c8d",
      "firstName": "931484feda98fc59",
      "id": "3685a4a8b928363a",
      "ip": "c954d1ef101bf95c",
      "jitter": "e1dfbf2b483bf85e",
      "lastName": "c11ff29a562b5e57",
      "logNormal": "5fc8a22909fd7dad",
      "name": "701d64fe2921dacb",
      "normal": "03d131c5f26aa44c",
      "offset": "5ea308c1064620b7",
      "pattern": "0c4e3a9254c55d07",
      "pool": "7a71fd00873d7772",
      "reference": "800f0f8a638d79dc",
      "rounded": "3c9dab2bf33f2227",
      "sentence": "6cf23ca9c4f0956e",
      "template": "e3d26ac5ccf650a5",
      "unique": "09d3f0c572f4baa0",
      "uniqueText": "2819bab559e0a70c",
      "url": "a68915c265adab26",
      "zipf": "3fe5bd2f27996ca0",
    }
  `);
});

test("any list of rows gives the same cells, at any depth", async () => {
  const nested = {
    name: "nested",
    type: "list",
    length: { max: 3 },
    element: { type: "struct", fields: COLUMNS },
  };
  const [table] = (await loadDataset({ name: "t", columns: [...COLUMNS, nested] })).tables;
  const all = cellsOf(table);
  const scattered = Array.from({ length: 300 }, (_, index) => (index * 377) % 1000);
  for (const rows of [scattered, [999, 3, 3, 2], []]) {
    for (const [name, values] of Object.entries(cellsOf(structuredClone(table), rows))) {
      expect(values, name).toEqual(rows.map((row) => all[name][row]));
    }
  }
  expect(cellsOf({ ...table, firstRow: 77, rowCount: 99 }).nested).toEqual(all.nested.slice(77, 176));
});
