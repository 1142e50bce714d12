import { beforeAll, describe, expect, it } from "vitest";
import type { Literal } from "../../../src/schema/types.ts";
import { CASES } from "../../orc/cases.ts";
import { type Exact, expectSameColumns } from "../../support/exact-values.ts";
import { runPython } from "../../support/python.ts";
import { useFolder } from "../../support/test-folder.ts";
import { copiesOf, expectReads, type SavedFile, saveCases } from "./outside.ts";

const COPY_OPTIONS = [
  { file_version: "0.11", compression: "zlib" },
  { compression: "zstd", compression_strategy: "compression", dictionary_key_size_threshold: 1 },
  { compression: "uncompressed" },
];

/** PyArrow has only 64 bits of nanoseconds. */
function withoutFarTimestamps(file: SavedFile): SavedFile & { kept: number[] } {
  const isFar = (value: Literal) => typeof value === "bigint" && BigInt.asIntN(64, value) !== value;
  const kept = [...file.fields.keys()].filter(
    (index) => file.fields[index]!.type.kind !== "timestamp" || !file.columns[index]!.some(isFar),
  );
  return {
    ...file,
    kept,
    fields: kept.map((index) => file.fields[index]!),
    columns: kept.map((index) => file.columns[index]!),
  };
}

describe("PyArrow", () => {
  const folder = useFolder();
  let files: ReturnType<typeof withoutFarTimestamps>[];
  let reports: { error?: string; columns: Exact[][] }[];

  beforeAll(async () => {
    files = (await saveCases(folder.path)).map(withoutFarTimestamps);
    const jobs = files.map(({ path, kept }) => ({
      path,
      columns: kept,
      copies: copiesOf(path, COPY_OPTIONS),
    }));
    reports = JSON.parse(
      await runPython("test/interop/orc/read_orc.py", [], { input: JSON.stringify(jobs) }),
    );
  });

  describe.each(CASES.map(({ name }, index) => ({ name, index })))("$name", ({ index }) => {
    it("reads what lakeproof wrote", () => {
      expect(reports[index]!.error).toBeUndefined();
      expectSameColumns(files[index]!.fields, reports[index]!.columns, files[index]!.columns);
    });

    it("writes what lakeproof reads", async () => {
      const { path, columns } = files[index]!;
      for (const copy of Object.keys(copiesOf(path, COPY_OPTIONS))) await expectReads(copy, columns);
    });
  });
});
