import type { Command, Option } from "commander";
import { refuse } from "../base/error.ts";
import { ENVELOPES } from "../spec/changes/changes.ts";
import type { Overrides } from "../spec/dataset.ts";
import { choiceOf, parseCount, parseFactor, parseSeed, parseShare } from "./values.ts";

// Every command that takes a spec takes these flags, which choose its rows and values.

export interface RowFlags {
  numRows?: number;
  seed?: bigint;
  startRow?: number;
  rowId?: string;
  scale?: number;
  edges?: boolean;
  batch?: number;
  asOf?: number;
  envelope?: Overrides["envelope"];
}

export function addRowFlags(command: Command): Command {
  return command
    .option("-n, --num-rows <rows>", "number of rows, in place of the spec's", parseCount)
    .option("--scale <factor>", "multiply the rows of every table, such as 0.1 or 10", parseFactor)
    .option("-s, --seed <seed>", "seed, in place of the spec's", parseSeed)
    .option("--edges", "mix in the values that break readers")
    .option("--start-row <row>", "number of the first row (default: 0)", parseCount)
    .option("--row-id <name>", "add a column that holds each row's number")
    .option("--batch <n>", "of a spec with changes, only the events of batch n", parseCount)
    .option("--as-of <n>", "of a spec with changes, the table after batch n", parseCount)
    .option(
      "--envelope <name>",
      "of a spec with changes, the events as debezium sends them",
      choiceOf("envelopes", ENVELOPES),
    );
}

/** For the commands that write, print or verify rows. */
export function addDirtyFlag(command: Command): Command {
  return command.option("--dirty <share>", "make this share of the rows dirty, such as 0.05", parseShare);
}

/** Turns the row flags into overrides, and passes a command's other flags through. */
export function withOverrides<Flags extends RowFlags>({ numRows, ...flags }: Flags) {
  return { ...flags, rowCount: numRows } satisfies Overrides;
}

/** For a command that takes either files or a spec. `idle` are the flags of the one that was not given. */
export function refuseIdleFlags(idle: Option[], flags: { config?: string }): void {
  const given = idle.find((option) => option.attributeName() in flags);
  if (given) refuse(`${given.long} is for ${flags.config === undefined ? "a spec" : "files"}. Leave it out.`);
}
