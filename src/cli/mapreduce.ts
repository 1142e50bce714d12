import { type Command, InvalidArgumentError } from "commander";
import { shellWord } from "../base/options.ts";
import { countOf, formatBytes, formatCount } from "../base/units.ts";
import { REGISTRIES } from "../commands/connectors.ts";
import { mapReduce } from "../commands/mapreduce.ts";
import { DEFAULT_MAPPERS, type MapReduceOptions } from "../mapreduce/options.ts";
import { MAPPER_COMMAND } from "../mapreduce/shipment.ts";
import type { Progress } from "../threads/options.ts";
import { addLayoutFlags, outcomeOf } from "./generate.ts";
import { checkSink } from "./original-flags.ts";
import { addDirtyFlag, addRowFlags, type RowFlags, withOverrides } from "./row-flags.ts";
import { parseCount } from "./values.ts";

const EXAMPLES = `
Examples:
  lakeproof mapreduce -c events.json -o hdfs:///data/test -n 1_000_000_000 --mappers 100 --ship-node
  lakeproof mapreduce -c events.json -o s3://lake/test -f iceberg -D mapreduce.job.queuename=batch
  lakeproof mapreduce -count 1000 -mappers 4 -jsonCfg calls.json -output calls     hdp-data-gen's flags`;

const COUNTERS_START = /\bCounters: \d+$/;
/** Hadoop counts a mapper as done once it has read its one line of input, long before its rows are written. */
const MAP_PERCENTAGE = /\bmap \d+% reduce \d+%$/;

type Properties = Record<string, string>;
type Flags = RowFlags &
  MapReduceOptions & { config: string; sink?: string; define?: Properties; counters?: boolean };

function parseProperty(text: string, earlier: Properties = {}): Properties {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Give a property as name=value.");
  return { ...earlier, [name]: value! };
}

/** Passes on Hadoop's log, but for the counters unless they are wanted. */
function logPrinter(showsCounters: boolean): (line: string) => void {
  let isInCounters = false;
  return (line) => {
    isInCounters = COUNTERS_START.test(line) || (isInCounters && line.startsWith("\t"));
    if (!MAP_PERCENTAGE.test(line) && (showsCounters || !isInCounters)) console.error(line);
  };
}

/** Lines and not a bar, since they stand among Hadoop's, and often in a log file. */
function printProgress({ rowsDone, rowCount, bytesDone }: Progress): void {
  const percentage = rowCount === 0 ? 100 : Math.floor((100 * rowsDone) / rowCount);
  console.error(
    `${percentage}%: ${formatCount(rowsDone)} of ${countOf(rowCount, "row")}, ${formatBytes(bytesDone)}`,
  );
}

async function run(
  { config, sink, define, counters = false, ...flags }: Flags,
  signal: AbortSignal,
): Promise<void> {
  checkSink(sink, flags.output);
  const listeners = { onLog: logPrinter(counters), onProgress: printProgress, onNote: console.error };
  const result = await mapReduce(config, {
    ...withOverrides(flags),
    properties: define,
    signal,
    ...listeners,
  });
  if (flags.dryRun) console.log(result.command.map(shellWord).join(" "));
  else console.error(outcomeOf(result));
}

export function addMapReduceCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("mapreduce")
    .description("write a dataset with a Hadoop job, a part for each mapper")
    .requiredOption("-c, --config <file>", "the spec or control file, local or on HDFS")
    .option("-o, --output <place>", "a folder on HDFS or S3, or kafka://host:port/topic")
    .option("--mappers <n>", `mappers, and so parts (default: ${DEFAULT_MAPPERS})`, parseCount);
  addLayoutFlags(addDirtyFlag(addRowFlags(command)))
    .option("--key <column>", "Kafka: the column that gives each message its key")
    .option("--threads <n>", "threads for each mapper (default: 1)", parseCount)
    .option("--ship-node [file]", "send Node to the workers: this executable, or else the running one")
    .option("--node <path>", "Node on the workers (default: node, on their PATH)")
    .option("-D, --define <name=value>", "a property of the Hadoop job", parseProperty)
    .option("--sink <kind>", "HDFS or KAFKA, which must agree with the output")
    .option("--counters", "print Hadoop's counters when the job ends")
    .option("--dry-run", "print Hadoop's command, and submit nothing")
    .addHelpText("after", EXAMPLES)
    .action((flags: Flags) => run(flags, signal));

  program.command(MAPPER_COMMAND, { hidden: true }).action(async () => {
    const { runMapper } = await import("../mapreduce/mapper.ts");
    console.log(await runMapper(REGISTRIES, signal));
  });
}
