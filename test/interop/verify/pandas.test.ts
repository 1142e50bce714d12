import { join } from "node:path";
import { expect, test } from "vitest";
import { generate } from "../../../src/index.ts";
import { runPython } from "../../support/python.ts";
import { useFolder } from "../../support/test-folder.ts";
import { damageIn, ID, specOf, verified } from "../../verify/support.ts";

const folder = useFolder();
const COLUMNS = [
  [{ name: "at", type: "timestamptz(us)", min: "1960-01-01T00:00:00Z" }, "as-epoch:ms"],
  [{ name: "day", type: "date" }, "as-epoch:ms"],
  [{ name: "visits", type: "list<timestamp(ns)>" }, "as-epoch:ms"],
  [{ name: "birth", type: "struct<day:date,rank:int32>" }, "as-epoch:ms"],
  [{ name: "ratio", type: "double", min: 0, max: 100 }, "rounded:10"],
  [{ name: "long", type: "int64", min: 10n ** 17n }, "significant-digits:10"],
];

test("what pandas' JSON lines lose by default is named, and can be accepted", async () => {
  const spec = specOf([ID, ...COLUMNS.map(([column]) => column)]);
  const path = join(folder.path, "t.jsonl");
  await generate(spec, { output: folder.path });
  await runPython("test/interop/verify/pandas_json.py", [join(folder.path, "t.parquet"), path]);
  const accept = Object.fromEntries(COLUMNS.map(([{ name }, loss]) => [name, [loss]]));
  const { columns } = await verified(spec, path);
  const named = columns.slice(1).map(({ name, causes }) => [name, causes.map(({ loss }) => loss)]);
  expect(Object.fromEntries(named)).toEqual(accept);
  expect(damageIn(await verified(spec, path, { accept }))).toEqual({});
});
