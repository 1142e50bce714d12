import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { convert, generate, infer, inspect, type Spec, verify } from "../../src/index.ts";
import { collect, printed, rowsAt, writeFiles } from "../scan/support.ts";
import { contradictionsIn } from "../support/audit.ts";
import {
  inlineVectorOf,
  linesOf,
  logName,
  metadataOf,
  protocolOf,
  vectorFileOf,
  vectorOf,
} from "../support/delta/log.ts";
import { countPlannedFiles } from "../support/iceberg/scan.ts";
import { useFolder } from "../support/test-folder.ts";

const ID = { name: "id", type: "int64", nullRatio: 0, sequence: { start: 0 } };
const SPEC = { name: "t", numRows: 5, columns: [ID] } as Spec;
const OTHERS = [
  ["text", "string", "abcdef"],
  ["at", "timestamptz(us)", "2024-01-01T00:00:00.000900Z"],
  ["count", "int32", -7],
  ["ratio", "float", 1.1],
  ["price", "decimal(20,2)", "-123456789012345678.91"],
].map(([name, type, value]) => ({ name, type, set: [value], nullRatio: 0 }));
const HEAD = [protocolOf(["deletionVectors"]), metadataOf({ id: "long" })];

const folder = useFolder();
let data: Buffer;
let tableCount = 0;

beforeAll(async () => {
  await generate({ ...SPEC, columns: [ID, ...OTHERS] } as Spec, { output: folder.path });
  data = readFileSync(join(folder.path, "t.parquet"));
});

function add(path: string, { stats, ...rest }: Record<string, unknown> = {}) {
  return {
    add: {
      path,
      size: data.length,
      modificationTime: 0,
      partitionValues: {},
      stats: JSON.stringify(stats),
      ...rest,
    },
  };
}

/** A table with these commits, in whose folder the files a and b each hold the ids 0 to 4. */
function tableOf(commits: object[][], files = {}, name = `table-${tableCount++}`): string {
  const log = Object.fromEntries(commits.map((actions, version) => [logName(version), linesOf(actions)]));
  return writeFiles(join(folder.path, name), { a: data, b: data, ...log, ...files });
}

async function idsAt(table: string, options = {}): Promise<string> {
  return (await rowsAt(table, options)).map(({ id }) => id).join("");
}

describe("the log", () => {
  const history = () => [[...HEAD, add("a")], [add("b")], [{ remove: { path: "%61" } }], [{ txn: {} }]];

  test("gives each version", async () => {
    const table = tableOf(history());
    expect(await idsAt(table)).toBe("01234");
    expect(await idsAt(table, { snapshot: "1" })).toBe("0123401234");
    for (const snapshot of ["4", "-1", "main"])
      await expect(idsAt(table, { snapshot })).rejects.toThrow(
        `no version "${snapshot}". Give a number up to 3`,
      );
  });

  test("with a gap is refused, unless a compaction or a checkpoint covers it", async () => {
    const table = tableOf(history(), { "_delta_log/_last_checkpoint": '{"version":1,"size":4}' });
    rmSync(join(table, logName(1)));
    await expect(idsAt(table)).rejects.toThrow(
      `version 3 needs ${join(table, logName(1))}, which is missing`,
    );
    const compacted = logName(1, `${"2".padStart(20, "0")}.compacted.json`);
    writeFiles(table, { [compacted]: linesOf([add("b"), { remove: { path: "a" } }]) });
    expect(await idsAt(table)).toBe("01234");
    await expect(idsAt(table, { snapshot: "1" })).rejects.toThrow("has a gap");
    writeFiles(table, { [logName(1, "checkpoint.80a083e8.json")]: linesOf([...HEAD, add("a"), add("b")]) });
    expect(await idsAt(table, { snapshot: "1" })).toBe("0123401234");
  });

  test("passes over unfinished checkpoints and commits", async () => {
    const table = tableOf(history(), {
      [logName(2, "checkpoint.0000000001.0000000002.parquet")]: "half",
      [logName(3, "checkpoint.parquet")]: "",
      [logName(4, "json.tmp")]: linesOf([add("a")]),
    });
    expect(await idsAt(table)).toBe("01234");
  });

  test("names a file in several ways", async () => {
    const path = `file:${join(folder.path, "spelled/x%20y/c%2525")}`;
    const commits = [[...HEAD, add("x%20y/c%2525")], [{ remove: { path } }], [add(path)]];
    const table = tableOf(commits, { "x y/c%25": data }, "spelled");
    const found = await Promise.all(["0", "1", "2"].map((snapshot) => idsAt(table, { snapshot })));
    expect(found).toEqual(["01234", "", "01234"]);
  });

  test.for<[string, () => object[][], object?]>([
    ["the reader feature catalogManaged", () => [[protocolOf(["catalogManaged"]), HEAD[1]!]]],
    ["reader version 4", () => [[{ protocol: { minReaderVersion: 4 } }, HEAD[1]!]]],
    ["no metaData action", () => [[HEAD[0]!]]],
    ["holds no commit", () => [], { "_delta_log/_last_checkpoint": "{}" }],
    ["1.json: Line 2 is no action", () => [HEAD], { [logName(1)]: '{"txn":{}}\n{"add":{"pa' }],
    ["1.json is empty", () => [HEAD], { [logName(1)]: "" }],
    ["lost.parquet: ", () => [[...HEAD, add("lost.parquet")]]],
    ["leads out of", () => [[...HEAD, add("../t.parquet")]]],
    [
      "Column id: lakeproof does not read Delta's type novel",
      () => [[HEAD[0]!, metadataOf({ id: "novel" })]],
    ],
  ])("is refused: %s", async ([message, commits, files]) => {
    await expect(idsAt(tableOf(commits(), files))).rejects.toThrow(message);
  });
});

describe("a deletion vector", () => {
  // The name of the file is the example in PROTOCOL.md.
  const FILE = "ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin";
  const stored = {
    storageType: "u",
    pathOrInlineDv: "ab^-aqEH.-t@S}K{vb[*k^",
    offset: 1,
    sizeInBytes: 36,
    cardinality: 2,
  };
  const bytes = vectorFileOf(vectorOf([0, 3]));

  test("is read inline and from a file, and replaces the one before it", async () => {
    const inline = { deletionVector: inlineVectorOf([3]) };
    const commits = [
      [...HEAD, add("a", inline)],
      [add("a", { deletionVector: stored }), { remove: { path: "a", ...inline } }],
    ];
    const table = tableOf(commits, { [FILE]: bytes });
    expect([await idsAt(table, { snapshot: "0" }), await idsAt(table)]).toEqual(["0124", "124"]);
  });

  test.for([
    ["the example in PROTOCOL.md", "wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L", 40],
    ["Delta Kernel's", "^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L", 44],
  ] as const)("is read inline: %s", async ([, pathOrInlineDv, sizeInBytes]) => {
    const output = join(folder.path, `inline-${sizeInBytes}`);
    await generate(SPEC, { output, rowCount: 30 });
    const file = readFileSync(join(output, "t.parquet"));
    const deletionVector = { storageType: "i", pathOrInlineDv, sizeInBytes, cardinality: 6 };
    const rows = await rowsAt(
      tableOf([[...HEAD, add("a", { deletionVector, size: file.length })]], { a: file }),
    );
    const lost = [...Array(30).keys()].filter((id) => !rows.some((row) => row.id === BigInt(id)));
    expect(lost).toEqual([3, 4, 7, 11, 18, 29]);
  });

  test("that is added beside the one before it is refused, since engines read both", async () => {
    const [first, second] = [1, 2].map((position) =>
      add("a", { deletionVector: inlineVectorOf([position]) }),
    );
    const table = tableOf([
      [...HEAD, add("a")],
      [add("a")],
      [first!],
      [{ remove: { path: "a" } }],
      [second!],
    ]);
    expect([await idsAt(table, { snapshot: "1" }), await idsAt(table, { snapshot: "3" })]).toEqual([
      "01234",
      "0234",
    ]);
    for (const snapshot of ["2", "4"])
      await expect(idsAt(table, { snapshot })).rejects.toThrow(
        `adds ${table}/a with another deletion vector`,
      );
  });

  test.for<[string, object, Buffer?]>([
    [`${FILE}: `, stored],
    ["checksum", stored, Buffer.from(bytes).fill(2, 39, 40)],
    ["holds 2 rows, but the Delta log states 3", { ...stored, cardinality: 3 }, bytes],
    ['storage type "x"', { ...stored, storageType: "x" }],
    ["not in Z85", { ...stored, storageType: "i", pathOrInlineDv: "~~~~~" }],
  ])("is refused: %s", async ([message, deletionVector, file]) => {
    const table = tableOf([[...HEAD, add("a", { deletionVector })]], file && { [FILE]: file });
    await expect(idsAt(table)).rejects.toThrow(message);
  });
});

describe("columns", () => {
  const mapped = (id: number, physicalName: string) => ({
    type: "long",
    metadata: { "delta.columnMapping.id": id, "delta.columnMapping.physicalName": physicalName },
  });

  test.for([
    ["name", ["columnMapping"], '{"key":0,"id":null}\n'],
    ["id", ["columnMapping"], '{"key":null,"id":0}\n'],
    ["name", [], '{"key":null,"id":0}\n'],
  ] as const)("are mapped by %s, with the features %s", async ([mode, features, row]) => {
    const metadata = metadataOf({ key: mapped(90, "id"), id: mapped(1, "col-1") }, [], {
      "delta.columnMapping.mode": mode,
    });
    expect(await printed(tableOf([[protocolOf([...features]), metadata, add("a")]]), { limit: 1 })).toBe(row);
  });

  test("are found in any letter case", async () => {
    const table = tableOf([[HEAD[0]!, metadataOf({ ID: "long" }), add("a")]]);
    expect(await rowsAt(table, { limit: 1 })).toEqual([{ ID: 0n }]);
  });

  test("are widened where the table has that feature", async () => {
    const metadata = metadataOf({
      id: "decimal(22,2)",
      count: "double",
      ratio: "double",
      price: "decimal(30,4)",
    });
    const stats = { minValues: { ratio: 1.1 }, maxValues: { ratio: 1.1 } };
    const table = tableOf([[protocolOf(["typeWidening"]), metadata, add("a", { stats })]]);
    expect(await rowsAt(table, { where: "id = 4 AND count = -7 AND ratio > 1.1" })).toEqual([
      { id: "4.00", count: -7, ratio: Math.fround(1.1), price: "-123456789012345678.9100" },
    ]);
    await expect(rowsAt(tableOf([[protocolOf(), metadata, add("a")]]))).rejects.toThrow("cannot be read as");
  });

  test("of partitions have the log's values, even where the file has others", async () => {
    const metadata = metadataOf({ id: "long", text: "string", at: "timestamp" }, ["text", "at"]);
    const withValues = (at: string) =>
      tableOf([[HEAD[0]!, metadata, add("a", { partitionValues: { text: "", at } })]]);
    const table = withValues("2020-01-02 03:04:05");
    expect(await rowsAt(table, { limit: 1 })).toEqual([
      { id: 0n, text: null, at: "2020-01-02T03:04:05.000000Z" },
    ]);
    expect(await countPlannedFiles(table, { where: "text IS NOT NULL" })).toBe(0);
    expect((await verify(SPEC, table)).tables[0]!.notes.join()).toContain("at state no time zone");
    await expect(rowsAt(withValues("noon"))).rejects.toThrow('the partition value "noon" for at');
  });
});

describe("statistics", () => {
  const metadata = metadataOf({ id: "long", text: "string", at: "timestamp", price: "decimal(20,2)" });
  const stating = (stats: object, rest = {}) => tableOf([[HEAD[0]!, metadata, add("a", { stats, ...rest })]]);

  test("skip files, with room for what writers cut off", async () => {
    const bounds = { text: "abc", at: "2024-01-01T00:00:00.000Z", price: -1.2345678901234566e17 };
    const table = stating({
      numRecords: 5,
      minValues: bounds,
      maxValues: { ...bounds, id: 4 },
      nullCount: { id: 0 },
    });
    const counts = (...filters: string[]) =>
      Promise.all(filters.map((where) => countPlannedFiles(table, { where })));
    expect(
      await counts("id > 4", "id IS NULL", "text >= 'abd'", "at > '2024-01-01T00:00:00.001Z'", "price > 0"),
    ).toEqual([0, 0, 0, 0, 0]);
    const where = "text = 'abcdef' AND at > '2024-01-01T00:00:00.0008Z' AND price = -123456789012345678.91";
    expect(await idsAt(table, { where })).toBe("01234");
  });

  test.for<[object, string]>([
    [{ numRecords: 6 }, "6 rows"],
    [{ maxValues: { id: 3 } }, "a maximum of 3"],
    [{ maxValues: { text: "abb" } }, 'a maximum of "abb"'],
    [{ nullCount: { id: 2 } }, "2 nulls"],
  ])("are held against the values: %j", async ([stats, stated]) => {
    expect(await contradictionsIn(stating(stats))).toMatchObject([{ source: "the Delta log", stated }]);
  });

  test("need not hold for deleted rows", async () => {
    const stats = { numRecords: 5, maxValues: { id: 3 }, nullCount: { id: 1 } };
    const without = (position: number) =>
      contradictionsIn(stating(stats, { deletionVector: inlineVectorOf([position]) }));
    expect(await without(4)).toEqual([]);
    expect(await without(3)).toMatchObject([{ stated: "a maximum of 3", found: "4" }]);
  });
});

describe("commands", () => {
  test("verify finds each table of a spec in a folder, and fails one that was emptied", async () => {
    const spec = { tables: ["one", "two"].map((name) => ({ ...SPEC, name })) } as Spec;
    for (const name of ["one", "two"]) tableOf([[...HEAD, add("a")]], {}, `lake/${name}`);
    const lake = join(folder.path, "lake");
    expect(await verify(spec, lake)).toMatchObject({ passed: true });
    await expect(rowsAt(lake)).rejects.toThrow(`Give the table's own folder, ${lake}/one.`);
    writeFiles(join(lake, "two"), { [logName(1)]: linesOf([{ remove: { path: "a" } }]) });
    expect((await verify(spec, lake)).tables.map(({ passed }) => passed)).toEqual([true, false]);
  });

  test("a folder of any name inside a table is refused, and a single file is read with a note", async () => {
    const commits = [
      [...HEAD, add("loads/first/t.parquet")],
      [{ remove: { path: "loads/first/t.parquet" } }],
    ];
    const table = tableOf(commits, { "loads/first/t.parquet": data, "_kept/t.parquet": data });
    for (const inner of ["loads", "loads/first"])
      await expect(verify(SPEC, join(table, inner))).rejects.toThrow(
        `Give the table's own folder, ${table}.`,
      );
    await expect(generate(SPEC, { output: join(table, "new/rows") })).rejects.toThrow("would not see files");
    expect(await idsAt(join(table, "_kept"))).toBe("01234");
    const report = await verify(SPEC, join(table, "loads/first/t.parquet"));
    expect(report.tables[0]!.notes.join()).toContain(`to verify the table, give ${table}.`);
  });

  test("inspect, infer and convert take a table, whose Iceberg metadata is left aside", async () => {
    const file = add("a", { stats: { numRecords: 5 }, deletionVector: inlineVectorOf([1]) });
    const commitInfo = { timestamp: 1000, operation: "WRITE" };
    const table = tableOf([[{ commitInfo }, ...HEAD, file]], { "metadata/v1.metadata.json": "{}" }, "orders");
    expect(await collect(inspect(table))).toMatchObject([
      {
        format: "delta",
        rowCount: 4,
        parts: [{ rowCount: 5, hasDeletes: true }],
        snapshots: [{ id: "0", committedAt: "1970-01-01T00:00:01.000Z", summary: { operation: "WRITE" } }],
      },
    ]);
    expect((await infer(table)).tables).toEqual([{ name: "orders", columnCount: 1 }]);
    await convert(table, join(folder.path, "copy"), { format: "iceberg" });
    expect(await idsAt(join(folder.path, "copy"))).toBe("0234");
    await expect(convert(table, join(table, "c.parquet"))).rejects.toThrow();
    await expect(rowsAt(table, { delimiter: ";" })).rejects.toThrow("is a Delta Lake table");
  });
});
