import type { Command } from "commander";
import type { DiffOptions } from "../verify/diff/options.ts";
import { addInputFlags, addTableFlags, threadsFlag } from "./read-flags.ts";
import { addReportFlags, printReport, type ReportFlags } from "./report-flags.ts";
import { parseCount, parseNames } from "./values.ts";
import { addCompareFlags } from "./verify.ts";

const EXAMPLES = `
Exit status: 0 if the two hold the same rows, 1 if they differ, 2 if they cannot be compared.

Examples:
  lakeproof diff orders.parquet warehouse/orders --key id
  lakeproof diff events.csv events.parquet --key id --accept ts=time-truncated:ms
  lakeproof diff events.parquet copy.orc --key id --examples 0 --output differences.parquet`;

export function addDiffCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("diff")
    .description("check cell by cell that two tables hold the same rows")
    .argument("<expected>", "a file, a folder, a table's or a topic's address, or - for standard input")
    .argument("<target>", "the same, for the table to check")
    .option(
      "--key <names>",
      "join rows by these columns, such as a,b (default: compare whole rows)",
      parseNames,
    );
  addReportFlags(addCompareFlags(command))
    .option(
      "--examples <n>",
      "examples of each kind; 0 keeps all values out of reports (default: 5)",
      parseCount,
    )
    .option("-o, --output <file>", "write all the rows that differ to this file")
    .option("--overwrite", "let --output replace a file that lakeproof did not write");
  addTableFlags(addInputFlags(command))
    .option("--expected-snapshot <id>", "as --snapshot, but of the expected table")
    .addOption(threadsFlag())
    .addHelpText("after", EXAMPLES)
    .action((expected: string, target: string, flags: DiffOptions & ReportFlags) =>
      printReport(flags, async (options, onProgress) => {
        const { diff } = await import("../commands/diff.ts");
        return diff(expected, target, { ...options, signal, onProgress });
      }),
    );
}
