import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { literalAt } from "../../../src/batch/literals.ts";
import { Workspace } from "../../../src/batch/workspace.ts";
import { openReader } from "../../../src/formats/arrow/reader.ts";
import { inputOfBytes } from "../../../src/storage/input-file.ts";
import { withFolder } from "../../support/paths.ts";
import { runPython } from "../../support/python.ts";

test("a compressed record batch that is too large for memory is read right", () =>
  withFolder(async (folder) => {
    const rowCount = Number(await runPython("test/interop/arrow/large_batches.py", [folder]));
    for (const codec of ["lz4", "zstd"]) {
      const workspace = new Workspace();
      const file = inputOfBytes(codec, readFileSync(join(folder, `${codec}.arrow`)));
      const { fields, read } = await openReader(workspace, file, {});
      let start = 0;
      for await (const batch of read(0, fields)) {
        for (const row of [0, batch.rowCount >> 1, batch.rowCount - 1]) {
          const values = fields.map(({ type }, index) =>
            literalAt(workspace, type, batch.columns[index], row),
          );
          expect(values.map(Number)).toEqual(fields.map(() => start + row));
        }
        start += batch.rowCount;
        workspace.scratch.reset();
      }
      expect(start).toBe(rowCount);
      // This counts memory that is reserved, in steps of 64 MB. Held whole, the batch would reserve over 300 MB.
      expect(workspace.bytes.length).toBeLessThan(200 << 20);
    }
  }));
