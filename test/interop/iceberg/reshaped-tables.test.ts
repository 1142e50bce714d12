import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RESHAPED_TABLES, writeReshaped } from "../../support/iceberg/reshaped-tables.ts";
import { runJava } from "../../support/java.ts";
import { runPython } from "../../support/python.ts";
import { ICEBERG_DEPENDENCIES } from "../../support/servers/iceberg-rest.ts";
import { useFolder } from "../../support/test-folder.ts";

const JAVA = { source: "test/interop/iceberg/ReadTables.java", dependencies: ICEBERG_DEPENDENCIES };
const folder = useFolder();

test.each([
  { name: "Java", read: (requests: string) => runJava(JAVA, [requests]), lacks: "" },
  {
    name: "PyIceberg",
    read: (requests: string) => runPython("test/interop/iceberg/read_tables.py", [requests]),
    lacks: "equality-deletes",
  },
])("$name reads tables with deletes, and by a name mapping", async ({ read, lacks }) => {
  const cases = RESHAPED_TABLES.filter(({ features }) => !features.includes(lacks));
  const requests = [];
  for (const { features } of cases)
    requests.push({
      folder: (await writeReshaped(features, folder.path)).location,
      filters: [],
      appends: false,
    });
  const path = join(folder.path, "requests.json");
  writeFileSync(path, JSON.stringify(requests));
  const findings = JSON.parse(await read(path));
  for (const [index, { features, rows }] of cases.entries()) {
    const { error, current } = findings[index];
    expect
      .soft(error ?? current.columns, String(features))
      .toEqual([rows.map(({ value }) => value), rows.map(({ id }) => String(id))]);
  }
});
