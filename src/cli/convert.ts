import type { Command } from "commander";
import type { ConvertOptions } from "../commands/convert.ts";
import { STANDARD_OUTPUT } from "../write/options.ts";
import { appendFlag, partitionFlag, summaryOf } from "./generate.ts";
import { addKafkaFlags } from "./kafka-flags.ts";
import { printNotes } from "./notes.ts";
import { withProgressBar } from "./progress.ts";
import { addScanFlags } from "./read-flags.ts";
import { parseCount, parseCsvDialect, parseFormat } from "./values.ts";

const EXAMPLES = `
Examples:
  lakeproof convert events.csv events.parquet
  lakeproof convert output/events paid.orc --where "status = 'paid'" --compression zstd
  lakeproof convert events.csv lake/events --partition-by status --files 4
  lakeproof convert events.csv warehouse/events -f iceberg
  lakeproof convert events.parquet kafka://localhost:9092/events --key id
  lakeproof convert events.avro - -f csv | head`;

export function addConvertCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("convert")
    .description("write rows in another format, as files, an Iceberg table or a topic")
    .argument("<input>", "a file, a folder, a table or a topic, or - for standard input")
    .argument(
      "<output>",
      "a file, the folder of parts or of a table, kafka://host:port/topic, postgres://…?table=name, or - for standard output",
    )
    .option("-f, --format <format>", "the format to write (default: by the output's extension)", parseFormat)
    .option("--compression <codec>", "a codec of that format, such as none, snappy, gzip or zstd")
    .option(
      "--output-dialect <name>",
      "the dialect of CSV output, where the input is CSV too",
      parseCsvDialect,
    )
    .option("--files <n>", "split the rows into n files", parseCount)
    .addOption(partitionFlag())
    .option("--namespace <name>", "with -f iceberg, the output is a table in this namespace of --catalog")
    .addOption(appendFlag())
    .option("--overwrite", "also replace files that convert did not write, or a database's rows");
  addKafkaFlags(addScanFlags(command).optionsGroup("Kafka:"))
    .addHelpText("after", EXAMPLES)
    .action(async (input: string, output: string, flags: ConvertOptions) => {
      const { convert } = await import("../commands/convert.ts");
      const result = await withProgressBar(output === STANDARD_OUTPUT, (onProgress) =>
        convert(input, output, { ...flags, signal, onProgress }),
      );
      printNotes(result.notes);
      console.error(summaryOf({ files: [result], ...result }));
    });
}
