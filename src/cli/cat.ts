import type { Command } from "commander";
import { badOption } from "../base/error.ts";
import { type CatOptions, cat, catSpec, type Layout } from "../commands/cat.ts";
import { printNotes } from "./notes.ts";
import { withProgressBar } from "./progress.ts";
import { addScanFlags } from "./read-flags.ts";
import { addDirtyFlag, addRowFlags, type RowFlags, refuseIdleFlags, withOverrides } from "./row-flags.ts";

const EXAMPLES = `
Examples:
  lakeproof cat events.parquet --limit 10
  lakeproof cat output/events --columns id,amount --where "status = 'paid'"
  lakeproof cat -c events.json --limit 5`;

/** The flags that serve a path and a spec alike. */
const SHARED_FLAGS = ["config", "columns", "where", "limit", "threads", "json", "check"];

type Flags = RowFlags & CatOptions & { config?: string; json?: boolean; check?: boolean };

function layoutOf({ json, check }: Flags): Layout {
  if (check && json) throw badOption("--check prints no rows. Leave out --json.");
  if (check) return "none";
  return json || !process.stdout.isTTY ? "jsonl" : "table";
}

export function addCatCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("cat")
    .description("print rows: a table on a terminal, and JSON lines in a pipe")
    .argument("[path]", "a file, a folder, an Iceberg or Delta table, a Kafka topic, or - for standard input")
    .option("--json", "print JSON lines on a terminal too")
    .option("--check", "decode every value, and print only the number of rows");
  const pathFlagCount = addScanFlags(command).options.length;
  addDirtyFlag(
    addRowFlags(command.option("-c, --config <file>", "print the rows of this spec or control file")),
  )
    .option("--table <name>", "which of the spec's tables")
    .addHelpText("after", EXAMPLES);

  function checkFlags(path: string | undefined, flags: Flags): void {
    if ((path === undefined) === (flags.config === undefined)) {
      throw badOption("Give either a path, or a spec with -c.");
    }
    const { options } = command;
    const others = path === undefined ? options.slice(0, pathFlagCount) : options.slice(pathFlagCount);
    refuseIdleFlags(
      others.filter((option) => !SHARED_FLAGS.includes(option.attributeName())),
      flags,
    );
  }

  command.action(async (path: string | undefined, flags: Flags) => {
    checkFlags(path, flags);
    const layout = layoutOf(flags);
    const { rowCount, notes } = await withProgressBar(layout !== "none", (onProgress) => {
      const options = { ...withOverrides(flags), layout, signal, onProgress };
      return path === undefined ? catSpec(flags.config!, options) : cat(path, options);
    });
    printNotes(notes);
    if (layout === "none") console.log(`${rowCount}`);
  });
}
