import { expect } from "vitest";
import { test } from "../cli/sandbox.ts";
import { rowsAt } from "../scan/support.ts";
import { runPython } from "../support/python.ts";

test("a folder takes the unit that reaches its farthest timestamp", async ({ sandbox }) => {
  await runPython("test/interop/write_far_dates.py", [sandbox.folder]);
  const expected = [2020, 9999, 2021].map((year) => ({ at: `${year}-01-01T00:00:00.000000` }));
  expect(await rowsAt(sandbox.path("orc"))).toEqual(expected);
  expect(await rowsAt(sandbox.path("int96"))).toEqual(expected);
});
