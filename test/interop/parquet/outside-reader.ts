import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { PARQUET_CASES, type ParquetCase } from "../../support/parquet/cases.ts";
import { randomParquetSpec } from "../../support/parquet/random-spec.ts";
import { pivotsOf } from "../../support/parquet/statistics.ts";
import { type WrittenFile, writeSpec } from "../../support/parquet/written-file.ts";
import { useFolder } from "../../support/test-folder.ts";

/** Runs one process that takes a JSON list of requests on its standard input and writes a report for each. */
type Reader = (input: string) => Promise<unknown>;

const RANDOM_CASES: ParquetCase[] = fc
  .sample(randomParquetSpec, { seed: 2, numRuns: 200 })
  .map((spec, index) => ({ name: `random spec ${index}`, spec }));

const reportPathOf = (file: WrittenFile) => `${file.path}.json`;

export async function readAll(reader: Reader, files: WrittenFile[], pivots = pivotsOf): Promise<void> {
  await reader(
    JSON.stringify(
      files.map((file) => ({ path: file.path, report: reportPathOf(file), pivots: pivots(file) })),
    ),
  );
}

export function reportOn<Report>(file: WrittenFile): Report {
  const report = JSON.parse(readFileSync(reportPathOf(file), "utf8"));
  if (report.error) throw new Error(report.error);
  return report;
}

/** One test for each case and each random spec, and one that the reader does verify checksums. */
export function describeReader<Report>(
  reader: Reader,
  check: (file: WrittenFile, report: Report) => void,
): void {
  const folder = useFolder();

  for (const [title, cases] of Object.entries({
    "chosen specs": PARQUET_CASES,
    "random specs": RANDOM_CASES,
  })) {
    describe(title, () => {
      const files = new Map<ParquetCase, WrittenFile>();
      beforeAll(async () => {
        for (const each of cases) if (each.spec) files.set(each, await writeSpec(each.spec, folder.path));
        await readAll(reader, [...files.values()]);
      });
      for (const each of cases) {
        test.skipIf(!each.spec)(each.name, () => check(files.get(each)!, reportOn(files.get(each)!)));
      }
    });
  }

  test("a changed byte fails its page's checksum", async () => {
    const columns = [{ name: "noise", type: "fixed(100)" }];
    const writerOptions = { compression: "none", writePageChecksums: true };
    const file = await writeSpec({ name: "damaged", numRows: 1000, columns, writerOptions }, folder.path);
    const bytes = readFileSync(file.path);
    bytes[bytes.length >> 1]! ^= 1;
    writeFileSync(file.path, bytes);
    await readAll(reader, [file]);
    expect(() => reportOn(file)).toThrow(/CRC checksum verification failed/);
  });
}
