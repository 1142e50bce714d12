import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generate, verify } from "../../src/index.ts";
import { withFolder } from "../support/paths.ts";
import { largestReadOf } from "./largest-read.ts";

const COLUMNS = [
  { name: "required", type: "double", repetition: "REQUIRED" },
  { name: "gaps", type: "uuid", nullRatio: 0.3 },
  { name: "inner", type: "struct<value:float>", nullRatio: 0.01 },
];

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
    expect(await largestReadOf(readFileSync(path), (fields) => fields.slice(0, 1))).toBeLessThan(1 << 18);
  }),
);
