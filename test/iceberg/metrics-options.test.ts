import { expect, test } from "vitest";
import { countPlannedFiles, scanExactRows } from "../support/iceberg/scan.ts";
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
