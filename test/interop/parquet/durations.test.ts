import { join } from "node:path";
import { expect, test } from "vitest";
import { rowsAt, typesAt } from "../../scan/support.ts";
import { withFolder } from "../../support/paths.ts";
import { runPython } from "../../support/python.ts";

test("the Arrow schema in a file's metadata tells its durations", () =>
  withFolder(async (folder) => {
    await runPython("test/interop/parquet/write_durations.py", [folder]);
    const pathOf = (name) => join(folder, `${name}.parquet`);
    expect(await typesAt(pathOf("pyarrow"))).toEqual([
      ...["s", "ms", "us", "ns"].map((unit) => `${unit} duration(${unit})`),
      "nested struct<count:int64,waits:map<int64,list<duration(ms)>>>",
    ]);
    expect(await rowsAt(pathOf("pyarrow"))).toMatchObject([{ s: "PT-1500S", ms: "PT-1.500S" }]);
    expect(await typesAt(pathOf("polars"))).toEqual(["us duration(us)"]);
    expect(await typesAt(pathOf("stale"))).toEqual(["other int64", "s double", "ms duration(ms)"]);
    expect(await typesAt(pathOf("bad"))).toEqual(["other int64", "s double", "ms int64"]);
  }));
