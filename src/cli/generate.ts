import { dirname, sep } from "node:path";
import { type Command, Option } from "commander";
import { countOf, formatBytes, formatCount } from "../base/units.ts";
import { generate } from "../commands/generate.ts";
import {
  DEFAULT_OUTPUT,
  type GenerateOptions,
  type GenerateResult,
  STANDARD_OUTPUT,
} from "../write/options.ts";
import { addEndlessFlags, addKafkaFlags } from "./kafka-flags.ts";
import { addPinotFlags, applyPinotFlags, type PinotFlags } from "./pinot-flags.ts";
import { withProgressBar } from "./progress.ts";
import { addCatalogFlags, threadsFlag } from "./read-flags.ts";
import { addDirtyFlag, addRowFlags, type RowFlags, withOverrides } from "./row-flags.ts";
import {
  FORMAT_NAMES,
  parseCount,
  parseCsvDialect,
  parseFormat,
  parseNames,
  parseShard,
  parseSize,
} from "./values.ts";

const EXAMPLES = `
Examples:
  lakeproof -c events.json                          write output/events.parquet
  lakeproof -c events.json -n 1_000_000 -s 7        a million rows, from another seed
  lakeproof -c events.json --size 10GB --files 16   about 10 GB in 16 parts
  lakeproof -c events.json --shard 3/16             part 3 of 16 alone
  lakeproof -c events.json --partition-by status    a folder for each status
  lakeproof -c events.json -f iceberg               an Iceberg table in output/events
  lakeproof -c events.json --pinot-config           Pinot's schema and table config
  lakeproof -c events.json -f csv -o - | head       look at the first rows
  lakeproof -c events.json -o kafka://localhost:9092/events --rate 100 --forever`;

/** Below this many rows a second, a whole number says too little. */
const LEAST_WHOLE_RATE = 10;

type Flags = RowFlags & PinotFlags & GenerateOptions & { config: string };

/** The file, or the deepest folder that holds all the files, which come in order. */
function placeOf({ files, tables, database }: GenerateResult): string {
  if (database)
    return `${files.length === 1 ? files[0]!.path : countOf(files.length, "table")} in ${database}`;
  if (tables) return `${countOf(files.length, "file")} of ${tables.join(", ")}`;
  let place = files[0]!.path;
  if (files.length === 1) return place;
  do place = dirname(place);
  while (place !== dirname(place) && !files.at(-1)!.path.startsWith(place + sep));
  return `${countOf(files.length, "file")} in ${place}`;
}

function isEmpty({ files, tables }: GenerateResult): boolean {
  return files.length === 0 && !tables;
}

/** Without the speed, which `summaryOf` adds. */
export function outcomeOf(result: GenerateResult): string {
  const { rowCount, byteLength } = result;
  if (isEmpty(result)) return "There are no rows, so there are no partitions to write.";
  const amount = `${countOf(rowCount, "row")} (${formatBytes(byteLength)})`;
  return `Wrote ${amount} to ${placeOf(result)} in ${process.uptime().toFixed(2)} s`;
}

export function summaryOf(result: GenerateResult): string {
  if (isEmpty(result)) return outcomeOf(result);
  const seconds = process.uptime();
  const rate = result.rowCount / seconds;
  const rows = rate < LEAST_WHOLE_RATE ? Number(rate.toPrecision(2)) : formatCount(rate);
  return `${outcomeOf(result)}: ${rows} rows/s, ${formatBytes(result.byteLength / seconds)}/s`;
}

async function run({ config, ...flags }: Flags, signal: AbortSignal): Promise<void> {
  const options = await applyPinotFlags(config, withOverrides(flags), signal);
  if (!options) return;
  const onSized = (rowCount: number) =>
    console.error(`${formatBytes(flags.size!)} is about ${countOf(rowCount, "row")}.`);
  const result = await withProgressBar(flags.output === STANDARD_OUTPUT, (onProgress) =>
    generate(config, { ...options, signal, onProgress, onSized, onNote: console.error }),
  );
  console.error(summaryOf(result));
}

export function appendFlag(): Option {
  return new Option("--append", "add to a database's tables that hold rows already");
}

export function partitionFlag(): Option {
  const help = "Hive-style folders by these columns, such as a,b; for Iceberg also day(ts) and the like";
  return new Option("--partition-by <columns>", help).argParser<string[]>(parseNames);
}

/** The flags for what is written, which `mapreduce` takes too. */
export function addLayoutFlags(command: Command): Command {
  command
    .option("--table <name>", "write only this one of the spec's tables")
    .option("--size <bytes>", "write about this much, such as 10GB, in place of --num-rows", parseSize)
    .option("-f, --format <format>", `${FORMAT_NAMES.join(", ")} (default: parquet for a spec)`, parseFormat)
    .option("--compression <codec>", "a codec of the format, such as none, snappy, gzip or zstd")
    .option("--csv-dialect <name>", "write CSV for spark, postgresql or redshift", parseCsvDialect)
    .addOption(partitionFlag())
    .option(
      "--overwrite",
      "also replace files in the way that lakeproof did not write, or a database's rows",
    );
  return addCatalogFlags(command, "to which -f iceberg commits").option(
    "--namespace <name>",
    "the namespace in that catalog",
  );
}

export function addGenerateCommand(program: Command, signal: AbortSignal): Command {
  const command = program
    .command("generate", { isDefault: true })
    .summary("write the dataset of a spec (the default command)")
    .description("write the dataset that a spec or control file describes")
    .requiredOption("-c, --config <file>", "the spec or control file")
    .option(
      "-o, --output <folder>",
      `where to write: a folder on disk, S3 or HDFS, kafka://host:port/topic, postgres://user@host:port/database, or - for standard output (default: "${DEFAULT_OUTPUT}")`,
    );
  addLayoutFlags(
    addDirtyFlag(addRowFlags(command.optionsGroup("Rows and values:"))).optionsGroup("Files and tables:"),
  )
    .addOption(appendFlag())
    .option("--files <n>", "split the rows into n files", parseCount)
    .option("--shard <i/n>", "write only file i of n, counting from 0", parseShard)
    .addOption(threadsFlag());
  addPinotFlags(command.optionsGroup("Pinot:"));
  return addEndlessFlags(addKafkaFlags(command.optionsGroup("Kafka:")))
    .addHelpText("after", EXAMPLES)
    .action((flags: Flags) => run(flags, signal));
}
