import { cpSync, mkdirSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { REGISTRIES } from "../../src/commands/connectors.ts";
import { metadataText, parseMetadata, type TableMetadata } from "../../src/connectors/iceberg/metadata.ts";
import { convert, generate, infer, inspect } from "../../src/index.ts";
import { withScan } from "../../src/scan/open-scan.ts";
import type { Exact } from "../support/exact-values.ts";
import { countPlannedFiles, scanExactRows } from "../support/iceberg/scan.ts";
import { evolvingSpec, tableFilesIn } from "../support/iceberg/small-table.ts";
import { CLI } from "../support/paths.ts";
import { run } from "../support/process.ts";
import { useFolder } from "../support/test-folder.ts";

const folder = useFolder();
const FIRST = "metadata/v1.metadata.json";
let table: string;
let metadata: TableMetadata;
let firstId: bigint;
let rows: Exact[][];
let copyCount = 0;

beforeAll(async () => {
  // The table is moved, so no test can pass by reading where it was written.
  await generate(evolvingSpec(), { format: "iceberg", output: join(folder.path, "written"), threads: 1 });
  table = join(folder.path, "lake", "t");
  renameSync(join(folder.path, "written"), join(folder.path, "lake"));
  metadata = parseMetadata(readFileSync(join(table, FIRST), "utf8"));
  firstId = metadata.snapshots[0]!["snapshot-id"];
  rows = await scanExactRows(table);
});

/** A copy of the table with these files in its metadata folder, and no other metadata file or hint. */
function copyWith(files: Record<string, string | Uint8Array>): string {
  const copy = join(folder.path, `copy${copyCount++}`);
  cpSync(table, copy, { recursive: true, filter: (path) => !/\.(json|text)$/.test(path) });
  for (const [name, content] of Object.entries(files)) writeFileSync(join(copy, "metadata", name), content);
  return copy;
}

const changed = (changes: Partial<TableMetadata> = {}) => metadataText({ ...metadata, ...changes });
const older = () => changed({ "current-snapshot-id": firstId });

describe("snapshots", () => {
  test("the current one has all rows, in the order of their commits", () => {
    expect(rows.map(([id]) => Number(id) < 10)).toEqual([...Array(10).fill(true), ...Array(10).fill(false)]);
    expect(rows.slice(0, 10).map((row) => row[2])).toEqual(Array(10).fill("100"));
  });

  test("an earlier one has the rows and the schema of its time", async () => {
    expect(await scanExactRows(table, { snapshot: firstId })).toEqual(
      rows.slice(0, 10).map((row) => row.slice(0, 2)),
    );
    const states = [undefined, firstId].map((snapshot) =>
      withScan(REGISTRIES, table, { snapshot }, async ({ plan }) => plan.table),
    );
    const metadataFile = join(table, "metadata/v1.metadata.json");
    expect(await Promise.all(states)).toEqual([
      {
        title: "Iceberg table",
        folder: table,
        metadataFile,
        isCurrent: true,
        appendCount: 2,
        commitCount: 2,
      },
      {
        title: "Iceberg table",
        folder: table,
        metadataFile,
        isCurrent: false,
        appendCount: 1,
        commitCount: 1,
      },
    ]);
  });

  test("ids that differ in their last digit stay apart", async () => {
    const ids = [9223372036854775806n, 9223372036854775807n];
    const snapshots = metadata.snapshots.map((snapshot, index) => ({
      ...snapshot,
      "snapshot-id": ids[index]!,
    }));
    const copy = copyWith({ "v1.metadata.json": changed({ snapshots, "current-snapshot-id": ids[1] }) });
    expect(await run("node", [CLI, "cat", copy, "--check", "--snapshot", `${ids[0]}`])).toBe("10\n");
    expect(await scanExactRows(copy)).toEqual(rows);
  });

  test("a table without one is empty", async () => {
    const copy = copyWith({ "v1.metadata.json": changed({ snapshots: [], "current-snapshot-id": -1n }) });
    expect(await scanExactRows(copy)).toEqual([]);
  });

  test("version 1 may name its manifests, schema and spec directly", async () => {
    const { location, schemas, "partition-specs": specs } = metadata;
    const manifest = tableFilesIn(table).find((path) => path.endsWith("m1.avro"))!;
    const json = {
      ...{
        "format-version": 1,
        location,
        "last-updated-ms": 1,
        "last-column-id": 2,
        "current-snapshot-id": 5,
      },
      schema: { type: "struct", fields: schemas[0]!.fields },
      "partition-spec": specs[0]!.fields.map((field) => ({ ...field, "field-id": undefined })),
      snapshots: [{ "snapshot-id": 5, "timestamp-ms": 1, manifests: [manifest] }],
    };
    const copy = copyWith({ "v1.metadata.json": JSON.stringify(json) });
    expect(await scanExactRows(copy)).toEqual(await scanExactRows(table, { snapshot: firstId }));
  });
});

describe("the current metadata", () => {
  test.each<[string, () => Record<string, string | Uint8Array>]>([
    [
      "a stale hint",
      () => ({ "version-hint.text": "1", "v1.metadata.json": older(), "v2.metadata.json": changed() }),
    ],
    [
      "a hint that Notepad saved",
      () => ({ "version-hint.text": "\ufeff1\r\n", "v1.metadata.json": `\ufeff${changed()}` }),
    ],
    [
      "an empty hint",
      () => ({ "version-hint.text": "", "v9.metadata.json": older(), "v10.metadata.json": changed() }),
    ],
    ["a hint at nothing", () => ({ "version-hint.text": "7", "v1.metadata.json": changed() })],
    ["a catalog's names", () => ({ "00000-b.metadata.json": older(), "00001-a.metadata.json": changed() })],
    ["gzip", () => ({ "version-hint.text": "1", "v1.gz.metadata.json": gzipSync(changed()) })],
  ])("is found despite %s", async (_, files) => {
    expect(await scanExactRows(copyWith(files()))).toEqual(rows);
  });

  test("is the file that is given", async () => {
    const copy = copyWith({ "v1.metadata.json": older(), "v2.metadata.json": changed() });
    expect(await scanExactRows(join(copy, FIRST))).toEqual(rows.slice(0, 10));
    expect(
      await run("node", [CLI, "cat", "v2.metadata.json", "--check"], { cwd: join(copy, "metadata") }),
    ).toBe("20\n");
  });

  test.each<[string, () => Record<string, string>, RegExp]>([
    [
      "rival commits",
      () => ({ "00001-a.metadata.json": older(), "00001-b.metadata.json": changed() }),
      /does not tell which/,
    ],
    [
      "a table that was made again",
      () => ({
        "00000-a.metadata.json": older(),
        "00001-a.metadata.json": changed(),
        "00000-b.metadata.json": changed({ "table-uuid": "other" }),
      }),
      /does not tell which/,
    ],
    ["no commit", () => ({}), /no metadata file/],
    [
      "a cut file",
      () => ({ "v1.metadata.json": changed().slice(0, 300) }),
      /v1.metadata.json: .*not valid JSON/,
    ],
    ["a later version", () => ({ "v1.metadata.json": changed({ "format-version": 4 }) }), /format version 4/],
    [
      "a missing key",
      () => ({ "v1.metadata.json": changed({ location: undefined }) }),
      /"location" is missing/,
    ],
  ])("is not guessed after %s", async (_, files, message) => {
    await expect(scanExactRows(copyWith(files()))).rejects.toThrow(message);
  });
});

test("a filter opens only the files that can match", async () => {
  expect(await countPlannedFiles(table, { where: "id >= 15" })).toBe(1);
  expect(await countPlannedFiles(table, { where: "sort = 'z'" })).toBe(0);
  expect(await scanExactRows(table, { where: "score = 100 AND id < 10" })).toEqual(rows.slice(0, 10));
});

test("a column of a type that lakeproof lacks can be left out", async () => {
  const tensor = { id: 99, name: "raw", required: false, type: "tensor" };
  const schemas = metadata.schemas.map((schema) => ({ ...schema, fields: [...schema.fields, tensor] }));
  const copy = copyWith({ "v1.metadata.json": changed({ schemas }) });
  await expect(scanExactRows(copy)).rejects.toThrow(/raw: "tensor".*`columns`/);
  expect(await scanExactRows(copy, { columns: ["id"] })).toEqual(rows.map(([id]) => [id]));
});

test("files without field ids need a name mapping", async () => {
  const [mapped, unmapped] = [changed(), changed({ properties: {} })].map((text) =>
    copyWith({ "v1.metadata.json": text }),
  );
  for (const copy of [mapped, unmapped]) {
    for (const path of tableFilesIn(copy).filter((name) => /data\/.*avro$/.test(name))) {
      writeFileSync(path, readFileSync(path, "latin1").replaceAll("field-id", "other-id"), "latin1");
    }
  }
  expect(await scanExactRows(mapped)).toEqual(rows);
  await expect(scanExactRows(unmapped)).rejects.toThrow("schema.name-mapping.default");
});

test("a missing or cut file is an error that names it", async () => {
  for (const index of tableFilesIn(table).keys()) {
    const copy = copyWith({ "v1.metadata.json": changed() });
    const path = tableFilesIn(copy)[index]!;
    if (path.includes(`snap-${firstId}`)) continue;
    truncateSync(path, readFileSync(path).length - 20);
    await expect(scanExactRows(copy)).rejects.toThrow(path);
    rmSync(path);
    await expect(scanExactRows(copy)).rejects.toThrow(path);
  }
});

test("a manifest that has lost whole blocks is an error", async () => {
  for (const ending of ["m2.avro", `snap-${metadata["current-snapshot-id"]}.avro`]) {
    const copy = copyWith({ "v1.metadata.json": changed() });
    const path = tableFilesIn(copy).find((name) => name.endsWith(ending))!;
    const bytes = readFileSync(path);
    truncateSync(path, bytes.indexOf(bytes.subarray(-16)) + 16);
    await expect(scanExactRows(copy)).rejects.toThrow(/cut short/);
  }
});

test("flags that cannot take effect are refused", async () => {
  await expect(scanExactRows(table, { snapshot: "12" })).rejects.toThrow(`Give one such as ${firstId}`);
  await expect(scanExactRows(table, { schema: "s.json" })).rejects.toThrow("`schema` is for plain files");
  await expect(scanExactRows(table, { inputFormat: "parquet" })).rejects.toThrow(
    "`inputFormat` is for plain files",
  );
  await expect(scanExactRows(table, { warehouse: "w" })).rejects.toThrow("Give `catalog` too");
  await expect(scanExactRows(join(table, "data"), { snapshot: "1" })).rejects.toThrow(
    "`snapshot` is for Iceberg",
  );
});

test("a folder above a table is not read as plain files", async () => {
  await expect(scanExactRows(join(folder.path, "lake"))).rejects.toThrow(`${table} is an Iceberg table`);
});

test("a plain folder may have a folder named metadata", async () => {
  mkdirSync(join(folder.path, "plain/metadata"), { recursive: true });
  writeFileSync(join(folder.path, "plain/metadata/a.csv"), "n\n1\n");
  expect(await scanExactRows(join(folder.path, "plain"))).toEqual([["1"]]);
});

test("convert keeps the rows, and writes nowhere inside the table", async () => {
  const output = join(folder.path, "t.parquet");
  await convert(table, output);
  expect(await scanExactRows(output)).toEqual(rows);
  await expect(convert(table, join(table, "x.parquet"))).rejects.toThrow("lies inside");
  const [dataFile] = tableFilesIn(table).filter((path) => path.endsWith(".parquet"));
  const options = { overwrite: true, where: "id = 19" };
  await expect(convert(join(table, FIRST), dataFile!, options)).rejects.toThrow("lies inside");
});

test("inspect tells the schema, the snapshots and the data files", async () => {
  const { value } = await inspect(table).next();
  expect(value).toMatchObject({
    format: "iceberg",
    rowCount: 20,
    properties: { "format version": "3", partitioning: "truncate[5](id)" },
    fields: [{ name: "id" }, { name: "sort" }, { name: "score", initialDefault: "100" }],
    snapshots: [
      { id: `${firstId}`, refs: [] },
      { parentId: `${firstId}`, refs: ["main"] },
    ],
  });
  expect(value!.parts.flatMap(({ partition }) => Object.values(partition!)).slice(-2)).toEqual(["10", "15"]);
  expect(await run("node", [CLI, "inspect", table])).toMatch(new RegExp(`${firstId} .* append +10`));
});

test("infer gives a spec with the schema of a snapshot", async () => {
  expect((await infer(table)).tables).toEqual([{ name: "t", columnCount: 3 }]);
  const { text } = await infer(join(table, FIRST), { snapshot: firstId });
  expect(JSON.parse(text)).toMatchObject({ name: "t", columns: [{ name: "id" }, { name: "kind" }] });
});
