// Prints the table of file formats in docs/performance.md. Needs a JDK and Maven, for Hadoop's mini cluster.
// Usage: npm run build && npx tsx bench/format-table.ts [SCALE]

import type { SpecBenchResult } from "../src/index.ts";
import { formatFigure } from "../src/jobs/bench/tables.ts";
import { CLI, ROOT } from "../test/support/paths.ts";
import { run } from "../test/support/process.ts";
import { startHadoop } from "../test/support/servers/hadoop.ts";

const SHAPES = [
  { name: "100 columns", spec: "examples/hundred-columns.json", rowCount: 50_000 },
  { name: "store_sales", spec: "examples/store-sales.json", rowCount: 200_000 },
];
const FORMATS = "parquet:snappy,orc:snappy,arrow:none,avro:snappy,jsonl:none,csv:none";
const FIGURES = ["write", "scan", "10% of columns", "10% of rows"];

function markdownRow(cells: string[]): string {
  return `| ${cells.join(" | ")} |`;
}

/** For each format, the times that `FIGURES` names. Each sweep goes through 1%, 10%, 50% and all. */
function timesOf({ formats }: SpecBenchResult): string[][] {
  return formats.map(({ write, readings: [reading] }) => {
    const { scan, projection, selectivity } = reading!;
    return [write, scan, projection.at(-3)!, selectivity.at(-3)!].map(({ wallMs }) =>
      formatFigure(wallMs.median),
    );
  });
}

async function measure(args: string[]): Promise<SpecBenchResult> {
  return JSON.parse(await run(process.execPath, [CLI, ...args, "--json"], { cwd: ROOT }));
}

const scale = Number(process.argv[2] ?? 1);
const hadoop = await startHadoop();
try {
  const times = ["Disk", "HDFS"].flatMap((place) =>
    FIGURES.map((name, index) => (index ? name : `${place}: ${name}`)),
  );
  const lines = [
    ["Table", "Format", "MB", ...times],
    ["---", "---", "---:", ...times.map(() => "---:")],
  ];
  const commands: string[] = [];
  for (const { name, spec, rowCount } of SHAPES) {
    const args = ["bench", "-c", spec, "-n", `${Math.ceil(rowCount * scale)}`, "-f", FORMATS];
    const onDisk = await measure(args);
    const onHdfs = await measure([...args, "-o", `${hadoop.webAddress}/bench`]);
    if (onDisk.checksum !== onHdfs.checksum)
      throw new Error(`${name} has other values on HDFS than on disk.`);
    for (const [index, format] of onDisk.formats.entries()) {
      const figures = [onDisk, onHdfs].flatMap((result) => timesOf(result)[index]!);
      lines.push([name, format.name, formatFigure(format.bytes / 1e6), ...figures]);
    }
    const command = `lakeproof ${args.join(" ")}`;
    commands.push(command, `${command} -o webhdfs://NAMENODE:PORT/bench`);
  }
  console.log(
    "Times are in ms. HDFS is one NameNode and one DataNode on the same machine, reached by WebHDFS.\n",
  );
  console.log(`${lines.map(markdownRow).join("\n")}\n\n\`\`\`sh\n${commands.join("\n")}\n\`\`\``);
} finally {
  await hadoop.stop();
}
