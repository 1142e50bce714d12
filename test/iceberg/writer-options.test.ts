import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { countPlannedFiles, inAnyOrder, scanExactRows } from "../support/iceberg/scan.ts";
import { useFolder } from "../support/test-folder.ts";
import { writeTable } from "./written-table.ts";

const folder = useFolder();

test.for([
  [{}, [0, 0]],
  [{ writeBounds: false }, [1, 0]],
  [{ writeCounts: false }, [0, 1]],
])("manifests under %j rule out files by what they hold", async ([iceberg, planned]) => {
  const columns = [{ name: "c", type: "int32", repetition: "OPTIONAL", nullRatio: 0, min: 1, max: 9 }];
  const spec = { numRows: 20, columns, writerOptions: { iceberg } };
  const table = (await writeTable(folder.path, `t${planned.join("")}`, spec, { compression: "gzip" })).folder;
  const counts = ["c > 9", "c IS NULL"].map((where) => countPlannedFiles(table, { where }));
  expect(await Promise.all(counts)).toEqual(planned);
  expect(await scanExactRows(table, { where: "c >= 1" })).toHaveLength(20);
});

test("columns that only the partitions hold are read from there", async () => {
  const columns = ["kept", "given"].map((name) => ({ name, type: "int32", min: 1, max: 3 }));
  const spec = { numRows: 20, columns, iceberg: { partitionBy: ["given", "truncate(2, kept)"] } };
  const whole = await writeTable(folder.path, "whole", spec);
  const bare = await writeTable(folder.path, "bare", {
    ...spec,
    writerOptions: { iceberg: { writePartitionColumns: false } },
  });
  const file = readdirSync(bare.folder, { recursive: true, encoding: "utf8" }).find((name) =>
    name.endsWith(".parquet"),
  );
  expect((await scanExactRows(join(bare.folder, file)))[0]).toHaveLength(1);
  expect(inAnyOrder(await scanExactRows(bare.folder))).toEqual(inAnyOrder(await scanExactRows(whole.folder)));
});
