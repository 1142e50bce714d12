import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { openRestHome } from "../../../src/connectors/iceberg/catalog/rest.ts";
import { generate, infer, type Spec, verify } from "../../../src/index.ts";
import { changing, evolving } from "../../iceberg/changing-tables.ts";
import { connectToDuckDb } from "../../support/duckdb.ts";
import { inAnyOrder, scanExactRows } from "../../support/iceberg/scan.ts";
import { appendingSpec, evolvingSpec, smallSpec, tableFilesIn } from "../../support/iceberg/small-table.ts";
import { CLI, ROOT } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import { runPython } from "../../support/python.ts";
import { type StubReply, type StubRequest, withHttpStub } from "../../support/servers/http-stub.ts";
import { type RestCatalogServer, startRestCatalog } from "../../support/servers/iceberg-rest.ts";
import { useFolder } from "../../support/test-folder.ts";

const folder = useFolder();
let server: RestCatalogServer;

beforeAll(async () => {
  server = await startRestCatalog(folder.path);
});
afterAll(() => server?.stop());

const write = (spec: Spec, namespace: string, options = {}) =>
  generate(spec, { format: "iceberg", catalog: server.url, namespace, threads: 1, ...options });
const rowsOf = (namespace: string, options = {}) =>
  scanExactRows(`${namespace}.t`, { catalog: server.url, ...options });
const filesOf = (namespace: string) => tableFilesIn(join(folder.path, "warehouse", namespace));
const metadataOf = async (namespace: string) =>
  (await (await openRestHome([namespace, "t"], { catalog: server.url })).load())!.metadata;

async function forward({ method, path, body }: Pick<StubRequest, "method" | "path" | "body">) {
  const response = await fetch(server.url + path, { method, body: body || undefined });
  return { status: response.status, body: await response.text() };
}

/** Changes a table as another engine would. */
async function update(namespace: string, ...updates: object[]): Promise<void> {
  const body = JSON.stringify({ requirements: [], updates }).replace(/"(\d{10,})"/g, "$1");
  const reply = await forward({ method: "POST", path: `/v1/namespaces/${namespace}/tables/t`, body });
  expect(reply.status, reply.body).toBe(200);
}

/** Writes through a proxy that does something else with the commit. */
function writeThrough(spec: Spec, namespace: string, onCommit: (request: StubRequest) => Promise<StubReply>) {
  const isCommit = ({ method, path }: StubRequest) => method === "POST" && path.endsWith("/tables/t");
  return withHttpStub(
    (request) => (isCommit(request) ? onCommit(request) : forward(request)),
    (catalog) => write(spec, namespace, { catalog }),
  );
}

async function folderRowsOf(spec: Spec) {
  const output = join(folder.path, "folder");
  await generate(spec, { format: "iceberg", output, threads: 1 });
  return scanExactRows(join(output, "t"));
}

test("the batches of a change feed are committed together, over an earlier table too", async () => {
  const where = { catalog: server.url, threads: 1 };
  for (const writeMode of ["position-deletes", "equality-deletes", "deletion-vectors", "deletion-vectors"]) {
    const spec = { ...evolving(writeMode), name: "t" };
    await write(spec, "changes");
    for (const snapshot of [undefined, "batch-0", "batch-3"])
      expect(await verify(spec, "changes.t", { ...where, snapshot })).toMatchObject({ passed: true });
  }

  // The catalog counts on from the replaced table, and the lineage in the data files with it.
  const spec = { ...changing({ formatVersion: 3 }), name: "t" };
  await write(spec, "changes");
  const { snapshots } = await metadataOf("changes");
  const oldest = snapshots.find((snapshot) => snapshot["parent-snapshot-id"] === undefined)!;
  const duckdb = await connectToDuckDb();
  const lineage = await duckdb.runAndReadAll(
    `SELECT DISTINCT _row_id - (id - 1), min(_last_updated_sequence_number) OVER ()
     FROM '${folder.path}/warehouse/changes/*/data/*/batch-00001-*.parquet'`,
  );
  duckdb.closeSync();
  expect(oldest["first-row-id"]).toBeGreaterThan(0n);
  expect(lineage.getRows()).toEqual([[oldest["first-row-id"], oldest["sequence-number"]]]);
});

test("a table is committed with its whole history, and every command reads it by name", async () => {
  await write(evolvingSpec(), "one.two");
  const rows = await rowsOf("one.two");
  expect(rows).toEqual(await folderRowsOf(evolvingSpec()));
  const command = (...args: string[]) => run("node", [CLI, ...args, "--catalog", server.url]);
  const { snapshots } = JSON.parse(await command("inspect", "one.two.t", "--json"));
  expect(await command("cat", "one.two.t", "--check", "--snapshot", snapshots[0].id)).toBe("10\n");
  await command("convert", "one.two.t", join(folder.path, "t.orc"));
  expect(await scanExactRows(join(folder.path, "t.orc"))).toEqual(rows);
  expect((await infer("one.two.t", { catalog: server.url })).tables).toEqual([{ name: "t", columnCount: 3 }]);
  await expect(rowsOf("nowhere")).rejects.toThrow("The catalog has no table nowhere.t");
});

test("a rerun replaces the table, whatever its history, and leaves nothing of the old one", async () => {
  const thereAndBack = smallSpec({
    formatVersion: 3,
    partitionBy: ["kind"],
    history: [
      { append: 4 },
      { partitionBy: ["bucket(2, id)"] },
      { renameColumn: { from: "id", to: "key" } },
      { append: 4 },
      { renameColumn: { from: "key", to: "id" } },
      { partitionBy: ["kind"] },
      { append: 4 },
      { partitionBy: [] },
      { append: 4 },
    ],
  });
  const second = smallSpec({ formatVersion: 2, partitionBy: ["kind"], history: [{ append: 6 }] });
  for (const spec of [
    second,
    second,
    evolvingSpec(),
    evolvingSpec(),
    thereAndBack,
    appendingSpec(0),
    appendingSpec(3),
  ]) {
    await write(spec, "rerun");
    expect(await rowsOf("rerun")).toEqual(await folderRowsOf(spec));
    const [inCatalog, inFolder] = [await metadataOf("rerun"), join(folder.path, "folder/t")];
    const version = readFileSync(join(inFolder, "metadata/version-hint.text"), "utf8");
    const expected = JSON.parse(readFileSync(join(inFolder, `metadata/v${version}.metadata.json`), "utf8"));
    for (const key of ["schemas", "partition-specs", "snapshots"] as const) {
      expect(inCatalog[key], key).toHaveLength(expected[key].length);
    }
    expect(filesOf("rerun")).toHaveLength(tableFilesIn(inFolder).length);
  }
  await expect(write(second, "rerun")).rejects.toThrow("cannot lower");
});

test.each([
  "configs/iceberg-full-coverage.json",
  "examples/evolved-orders.json",
  "examples/edge-values.json",
])("the catalog's own spelling of the types and defaults of %s counts as the same", async (file) => {
  const options = { catalog: server.url, rowCount: 50, threads: 1 };
  const spec = join(ROOT, file);
  const { tables } = await generate(spec, { ...options, format: "iceberg", namespace: "spelling" });
  expect(await verify(spec, tables![0]!, options)).toMatchObject({ passed: true });
});

test("a table is whole though the catalog has numbered its staged fields otherwise", async () => {
  function reversed(request: StubRequest): StubRequest {
    if (!request.path.endsWith("/tables")) return request;
    const body = JSON.parse(request.body);
    body.schema.fields.reverse();
    return { ...request, body: JSON.stringify(body) };
  }
  await withHttpStub(
    (request) => forward(reversed(request)),
    (catalog) => write(evolvingSpec(), "renumbered", { catalog }),
  );
  expect(await rowsOf("renumbered")).toEqual(await folderRowsOf(evolvingSpec()));
  expect((await metadataOf("renumbered")).schemas.map((schema) => schema["schema-id"])).toEqual([2, 3, 4]);
});

test("PyIceberg reads a replaced table through the catalog, and its append then guards the table", async () => {
  const spec = smallSpec({
    formatVersion: 2,
    partitionBy: ["kind"],
    history: [{ append: 6 }, { partitionBy: [] }, { append: 6 }],
  });
  await write(spec, "shared");
  await write(spec, "shared");
  const rows = await rowsOf("shared");
  const read = await runPython("test/interop/iceberg/double_in_catalog.py", [server.url, "shared.t"]);
  expect(inAnyOrder(JSON.parse(read))).toEqual(inAnyOrder(rows));
  await expect(write(spec, "shared")).rejects.toThrow("has changed since");
  expect(inAnyOrder(await rowsOf("shared"))).toEqual(inAnyOrder([...rows, ...rows]));
  await write(spec, "shared", { overwrite: true });
  expect(await rowsOf("shared")).toEqual(rows);
});

test("PyIceberg reads and appends to a table that convert commits", async () => {
  const input = join(folder.path, "converted.csv");
  writeFileSync(input, "id,day,name\n1,2024-02-29,a\n2,2024-03-01,\n3,2024-02-01,c\n");
  const flags = ["-f", "iceberg", "--catalog", server.url, "--namespace", "converted"];
  await run(process.execPath, [CLI, "convert", input, "t", ...flags, "--partition-by", "month(day)"]);
  const rows = await scanExactRows(input);
  expect(rows).toHaveLength(3);
  const read = await runPython("test/interop/iceberg/double_in_catalog.py", [server.url, "converted.t"]);
  expect(inAnyOrder(JSON.parse(read))).toEqual(inAnyOrder(rows));
  expect(inAnyOrder(await rowsOf("converted"))).toEqual(inAnyOrder([...rows, ...rows]));
});

test("a table that is not ours is never replaced", async () => {
  await write(appendingSpec(5), "foreign");
  await update("foreign", { action: "remove-properties", removals: ["lakeproof.committed"] });
  await expect(write(appendingSpec(3), "foreign", { overwrite: true })).rejects.toThrow("never replaced");
  expect(await rowsOf("foreign")).toHaveLength(5);
});

describe.each(["new", "replaced"])("the commit of a %s table", (kind) => {
  async function prepare(name: string): Promise<string> {
    if (kind === "replaced") await write(appendingSpec(5), `${name}_${kind}`);
    return `${name}_${kind}`;
  }

  async function expectAsBefore(namespace: string): Promise<void> {
    if (kind === "new") await expect(rowsOf(namespace)).rejects.toThrow("has no table");
    else expect(await rowsOf(namespace)).toHaveLength(5);
  }

  test("loses to an earlier one, and takes its files away", async () => {
    const namespace = await prepare("race");
    const losing = writeThrough(evolvingSpec(), namespace, async (request) => {
      await write(appendingSpec(7), namespace);
      return forward(request);
    });
    await expect(losing).rejects.toThrow("Another writer committed");
    expect(await rowsOf(namespace)).toHaveLength(7);
    expect(filesOf(namespace)).toHaveLength(3);
  });

  test("changes nothing if it is refused", async () => {
    const namespace = await prepare("barred");
    await expect(writeThrough(evolvingSpec(), namespace, async () => ({ status: 403 }))).rejects.toThrow(
      "HTTP 403",
    );
    await expectAsBefore(namespace);
    expect(filesOf(namespace)).toHaveLength(kind === "new" ? 0 : 3);
  });

  test.each<StubReply>(["cut", { status: 500 }, { status: 409 }])(
    "counts if it happened, though the answer is %j",
    async (reply) => {
      const namespace = await prepare(`lost${reply === "cut" ? "" : reply.status}`);
      await writeThrough(evolvingSpec(), namespace, (request) => forward(request).then(() => reply));
      expect(await rowsOf(namespace)).toHaveLength(20);
    },
  );

  test("keeps all files while its fate is unknown, so that it may still arrive", async () => {
    const namespace = await prepare("late");
    const held: StubRequest[] = [];
    const writing = writeThrough(evolvingSpec(), namespace, async (request) => {
      held.push(request);
      return { status: 504 };
    });
    await expect(writing).rejects.toThrow("is unknown, so its files are kept");
    await expectAsBefore(namespace);
    expect(held).toHaveLength(1);
    expect((await forward(held[0]!)).status).toBe(200);
    expect(await rowsOf(namespace)).toHaveLength(20);
  });
});

test("a table whose branch moves during the run is not replaced", async () => {
  await write(evolvingSpec(), "moved");
  const [first] = (await metadataOf("moved")).snapshots;
  const losing = writeThrough(appendingSpec(3), "moved", async (request) => {
    await update("moved", {
      action: "set-snapshot-ref",
      "ref-name": "main",
      type: "branch",
      "snapshot-id": `${first!["snapshot-id"]}`,
    });
    return forward(request);
  });
  await expect(losing).rejects.toThrow("Another writer committed");
  expect(await rowsOf("moved")).toHaveLength(10);
});
