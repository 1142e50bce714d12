import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Workspace } from "../../src/batch/workspace.ts";
import { openReader } from "../../src/formats/parquet/reader.ts";
import { generate, verify } from "../../src/index.ts";
import { inputOfBytes } from "../../src/storage/input-file.ts";
import { withFolder } from "../support/paths.ts";

const COLUMNS = [
  { name: "required", type: "double", repetition: "REQUIRED" },
  { name: "gaps", type: "uuid", nullRatio: 0.3 },
  { name: "inner", type: "struct<value:float>", nullRatio: 0.01 },
];

async function largestReadOf(path, projection) {
  const whole = inputOfBytes("test", readFileSync(path));
  let largest = 0;
  const readInto = (offset, target) => {
    largest = Math.max(largest, target().length);
    return whole.readInto(offset, target);
  };
  const workspace = new Workspace();
  const { fields, read } = await openReader(workspace, { ...whole, readInto }, {});
  for await (const _ of read(0, projection(fields))) workspace.scratch.reset();
  return largest;
}

test.each([
  ["none", 1],
  ["none", 2],
  ["snappy", 1],
  ["snappy", 2],
])("plain pages under %s, of version %i, are read a batch at a time", (compression, dataPageVersion) =>
  withFolder(async (output) => {
    const numRows = 655_360;
    const writerOptions = { compression, dataPageVersion, rowGroupSize: numRows };
    const spec = { name: "stored", numRows, columns: COLUMNS, writerOptions };
    const [{ path }] = (await generate(spec, { output, threads: 1 })).files;
    expect(await verify(spec, path, { threads: 1 })).toMatchObject({ passed: true });
    expect(await largestReadOf(path, (fields) => fields.slice(0, 1))).toBeLessThan(1 << 18);
  }),
);
