import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openReader } from "../../../src/formats/arrow/reader.ts";
import { specOf, writeArrow } from "../../arrow/written.ts";
import { expectSameColumns } from "../../support/exact-values.ts";
import { readColumns } from "../../support/mutate.ts";
import { withFolder } from "../../support/paths.ts";
import { runPython } from "../../support/python.ts";

const SCRIPT = "test/interop/arrow/arrow_files.py";

test.each([
  [{}, 300],
  [{}, 0],
  [{ layout: "stream", batchSize: 99 }, 300],
  [{ compression: "lz4", batchSize: 99 }, 300],
  [{ compression: "zstd", layout: "stream" }, 300],
])("PyArrow validates and reads every type with %o and %i rows", (options, rowCount) =>
  withFolder(async (folder) => {
    const { path, fields, columns } = await writeArrow(specOf(options, rowCount), folder);
    const found = JSON.parse(await runPython(SCRIPT, ["read", path]));
    expectSameColumns(fields, found.columns, columns);
    expect(found.types).toMatchObject({
      uint8: "uint8",
      float16: "halffloat",
      "decimal(19,4)": "decimal128(19, 4)",
      uuid: "extension<arrow.uuid>",
      json: "extension<arrow.json>",
      enum: "string",
      "time(ms)": "time32[ms]",
      "timestamp(ns)": "timestamp[ns]",
      "timestamptz(us)": "timestamp[us, tz=UTC]",
    });
  }),
);

test("files from PyArrow and Polars", () =>
  withFolder(async (folder) => {
    const written = JSON.parse(await runPython(SCRIPT, ["write", folder]));
    expect(readdirSync(folder)).toHaveLength(7);
    for (const file of readdirSync(folder)) {
      const { fields, columns } = await readColumns(openReader, readFileSync(join(folder, file)));
      expectSameColumns(
        fields,
        fields.map(({ name }) => written[name]),
        columns,
      );
    }
  }));
