import { expect, test } from "vitest";
import { testReader } from "../../src/index.ts";
import { withFolder } from "../support/paths.ts";
import { IS_SAMPLE } from "../support/sample.ts";

const SAMPLED_CASES = { parquet: 120, orc: 40, avro: 24, iceberg: 6 };

/** The whole search takes minutes, so files and tables are tested from two files, side by side. */
export function testOwnReader(formats) {
  test.for(formats)("lakeproof passes its own test in %s", { timeout: 900_000 }, (format) =>
    withFolder(async (output) => {
      const cases = IS_SAMPLE ? SAMPLED_CASES[format] : undefined;
      const report = await testReader({ reader: "lakeproof", formats: [format], cases, output });
      expect(report).toMatchObject({ passed: true, findings: [], differences: [] });
      expect(report.reads).toBeGreaterThan(report.cases * 2);
      if (!IS_SAMPLE) expect(report.matrix.filter(({ support }) => support !== "passed")).toEqual([]);
    }),
  );
}
