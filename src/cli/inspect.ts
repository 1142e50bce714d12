import { type Command, Option } from "commander";
import type { InspectOptions } from "../jobs/inspect/inspect.ts";
import { standardOutput } from "../jobs/sink/destination.ts";
import { addInputFlags } from "./read-flags.ts";

type Flags = InspectOptions & { json?: boolean; parts?: boolean };

async function run(
  path: string,
  { json, parts = false, ...flags }: Flags,
  signal: AbortSignal,
): Promise<void> {
  const [{ inspect }, { formatDescription }] = await Promise.all([
    import("../jobs/inspect/inspect.ts"),
    import("./description.ts"),
  ]);
  const output = standardOutput(signal);
  let separator = "";
  for await (const file of inspect(path, { ...flags, signal })) {
    const text = json ? `${JSON.stringify(file)}\n` : separator + formatDescription(file, parts);
    await output.append(Buffer.from(text), 0);
    separator = "\n";
  }
}

export function addInspectCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("inspect")
    .description("show a file's schema, row groups or stripes, encodings, sizes and statistics")
    .argument("<path>", "a file, a folder, or - for standard input")
    .addOption(
      new Option("--parts", "show every row group or stripe, and not only the first").conflicts("json"),
    )
    .option("--json", "print everything, as one line of JSON for each file");
  addInputFlags(command).action((path: string, flags: Flags) => run(path, flags, signal));
}
