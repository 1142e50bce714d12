import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { spanOf } from "../../../src/batch/vector.ts";
import { Workspace } from "../../../src/batch/workspace.ts";
import { openReader } from "../../../src/formats/parquet/reader.ts";
import { cat } from "../../../src/index.ts";
import { inputOfBytes } from "../../../src/storage/input-file.ts";
import { largestReadOf } from "../../parquet/largest-read.ts";
import { withFolder } from "../../support/paths.ts";
import { runPython } from "../../support/python.ts";

async function digestOf(path) {
  const hash = createHash("sha256");
  const { rowCount } = await cat(path, { threads: 1, write: (bytes) => void hash.update(bytes) });
  return [rowCount, hash.digest("hex")];
}

test("large pages are streamed, and give the rows that small ones do", () =>
  withFolder(async (folder) => {
    await runPython("test/interop/parquet/write_large_pages.py", [folder]);
    const pathOf = (name) => join(folder, `${name}.parquet`);
    const expected = await digestOf(pathOf("small"));
    for (const codec of ["snappy", "zstd", "gzip", "none"]) {
      expect(await digestOf(pathOf(codec)), codec).toEqual(expected);
      const bytes = readFileSync(pathOf(codec));
      expect(await largestReadOf(bytes), codec).toBeLessThan(Math.min(bytes.length / 2, 4 << 20));
      bytes[bytes.length >> 1] ^= 1;
      await expect(largestReadOf(bytes), codec).rejects.toThrow(/checksum/);
    }
  }));

test("rows far above the average size do not all come in one batch", () =>
  withFolder(async (folder) => {
    const path = join(folder, "uneven.parquet");
    await runPython("test/interop/parquet/write_uneven_pages.py", [path]);
    const workspace = new Workspace();
    const reader = await openReader(workspace, inputOfBytes("test", readFileSync(path)), {});
    let total = 0;
    for await (const { columns } of reader.read(0, reader.fields)) {
      const { length } = spanOf(workspace, columns[0]);
      expect(length).toBeLessThan(8 << 20);
      total += length;
      workspace.scratch.reset();
    }
    expect(total).toBe(20 * 2_200_000);
  }));
