import type { ReaderReport, TestReaderOptions } from "../reader-tests/types.ts";
import { REGISTRIES } from "./connectors.ts";

/**
 * Has a reader read many small files whole, projected and filtered, and reports where it differs from the known rows.
 * Findings resolve; it rejects only if the reader cannot be tested. Either way the reader's processes have ended.
 */
export async function testReader(options: TestReaderOptions): Promise<ReaderReport> {
  const { runReaderTest } = await import("../reader-tests/run.ts");
  return runReaderTest(REGISTRIES, options);
}
