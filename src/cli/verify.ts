import { type Command, InvalidArgumentError } from "commander";
import type { CompareOptions, VerifyOptions } from "../verify/options.ts";
import { addInputFlags, addTableFlags, joinConditions, threadsFlag } from "./read-flags.ts";
import { addReportFlags, printReport, type ReportFlags } from "./report-flags.ts";
import { addDirtyFlag, addRowFlags, type RowFlags, withOverrides } from "./row-flags.ts";
import { parseFormat, parseNames, parseOutcome } from "./values.ts";

const ACCEPTANCE = /^(?<column>.+?)=(?<loss>[a-z][a-z\d-]*(:.*)?)$/s;

const EXAMPLES = `
Exit status: 0 if the target holds the spec's rows, 1 if it differs, 2 if it cannot be verified.

Examples:
  lakeproof verify -c events.json output/events.parquet
  lakeproof verify -c events.json --edges warehouse/events --junit report.xml
  lakeproof verify -c events.json warehouse/events --where "amount > 0" --rename id=event_id
  lakeproof verify -c events.json copy.orc --accept ts=time-truncated:ms --accept note=cut:512`;

interface VerifyFlags extends RowFlags, ReportFlags, VerifyOptions {
  config: string;
}

function parseAcceptance(text: string, earlier: VerifyOptions["accept"] = {}): VerifyOptions["accept"] {
  const { column, loss } = ACCEPTANCE.exec(text)?.groups ?? {};
  if (!column || !loss) throw new InvalidArgumentError("Give a column and a loss, such as note=cut:512.");
  const losses = Object.hasOwn(earlier, column) ? earlier[column]! : [];
  return { ...earlier, [column]: [...losses, loss] };
}

function parseRename(text: string, earlier: CompareOptions["rename"] = {}): CompareOptions["rename"] {
  const [from, to, ...more] = text.split("=").map((name) => name.trim());
  if (!from || !to || more.length > 0)
    throw new InvalidArgumentError(
      "Give one old name and its new one, such as id=order_id. Repeat the flag for more.",
    );
  if (Object.hasOwn(earlier, from)) throw new InvalidArgumentError(`${from} is renamed twice. Keep one.`);
  return { ...earlier, [from]: to };
}

/** The flags of `CompareOptions`. */
export function addCompareFlags(command: Command): Command {
  return command
    .option(
      "--where <condition>",
      `expect only the rows that pass, such as "status != 'void'"`,
      joinConditions,
    )
    .option("--columns <names>", "expect only these columns, such as id,address.city", parseNames)
    .option(
      "--rename <from=to>",
      "expect a column, or a field such as address.city, under this name; repeatable",
      parseRename,
    )
    .option("--ignore-columns <names>", "leave out these columns, such as a,b", parseNames)
    .option(
      "--accept <column=loss>",
      "let a loss pass in a column, or in * for all; repeatable",
      parseAcceptance,
    )
    .option("--strict-schema", "also fail on a further column or field, and on any change of type");
}

export function addVerifyCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("verify")
    .description("check cell by cell that a target holds the rows of a spec")
    .argument("<target>", "a file, a folder, a table's or a topic's address, or - for standard input")
    .requiredOption("-c, --config <spec>", "the spec or control file that the rows were generated from");
  addDirtyFlag(addRowFlags(command))
    .option(
      "--expect <outcome>",
      "of dirty rows: clean for the good table, rejected for the quarantine",
      parseOutcome,
    )
    .option(
      "-f, --format <format>",
      "the format that they were generated in (default: the target's)",
      parseFormat,
    )
    .option("--table <name>", "one of the spec's tables (default: all, in a folder)")
    .option(
      "--settings <file>",
      "a JSON file of the tables to verify, each with its own where, rename and so on",
    );
  addReportFlags(addCompareFlags(command));
  addTableFlags(addInputFlags(command))
    .addOption(threadsFlag())
    .addHelpText("after", EXAMPLES)
    .action((target: string, given: VerifyFlags) =>
      printReport(given, async ({ config, ...flags }, onProgress) => {
        const { verify } = await import("../commands/verify.ts");
        return verify(config, target, { ...withOverrides(flags), signal, onProgress });
      }),
    );
}
