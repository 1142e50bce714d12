import { expect } from "vitest";
import { EVENTS, test } from "../cli/sandbox.ts";
import { runPython } from "../support/python.ts";

test("PyArrow reads a partitioned folder as the plain file, and skips the sidecar", async ({ sandbox }) => {
  const set = ["", " ", "a/b", "a+b", "k=v:1", "100%", "%2F", "007", "NULL", "a\nb", "é😀", ".."];
  const awkward = [
    { name: "key", type: "string", set },
    { name: "level", type: "int32", min: -1, max: 1 },
  ];
  sandbox.useSpec({ ...EVENTS, columns: [...EVENTS.columns, ...awkward] });
  await sandbox.succeeds("--partition-by key,level --files 2");
  await sandbox.succeeds("-o plain");
  const folders = [sandbox.path("plain"), sandbox.path("output")];
  const report = await runPython("test/interop/compare_partitions.py", folders);
  expect(JSON.parse(report)).toEqual({ rows: 100_000, differing: [] });
});
