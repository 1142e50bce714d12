import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { badOption } from "../base/error.ts";
import { suggest } from "../base/suggest.ts";
import { refusePassword } from "../connectors/postgres/address.ts";
import { addBenchCommand } from "./bench.ts";
import { addCatCommand } from "./cat.ts";
import { addConvertCommand } from "./convert.ts";
import { addDiffCommand } from "./diff.ts";
import { addGenerateCommand } from "./generate.ts";
import { addInferCommand } from "./infer.ts";
import { addInspectCommand } from "./inspect.ts";
import { addMapReduceCommand } from "./mapreduce.ts";
import { rewriteOriginalFlags } from "./original-flags.ts";
import { addPinotCommand } from "./pinot.ts";
import { checkPipedSpec } from "./piped-spec.ts";
import { addTestReaderCommand } from "./test-reader.ts";
import { addVerifyCommand } from "./verify.ts";

const COMMANDS = [
  addGenerateCommand,
  addVerifyCommand,
  addDiffCommand,
  addCatCommand,
  addInspectCommand,
  addConvertCommand,
  addInferCommand,
  addTestReaderCommand,
  addBenchCommand,
  addPinotCommand,
  addMapReduceCommand,
];

const EXAMPLES = `
Examples:
  lakeproof infer orders.sql -o orders.json            a spec from CREATE TABLE
  lakeproof --config orders.json --output output       write output/orders.parquet
  lakeproof -c orders.json --num-rows 5000 --seed 7 --format orc
  lakeproof -c orders.json --pinot-config --parquet --mapping-mode apache
  lakeproof verify -c orders.json output/orders.parquet

lakeproof help COMMAND shows all flags of a command.`;

export function createProgram(signal: AbortSignal): Command {
  const program = new Command("lakeproof")
    .description(manifest.description)
    .version(manifest.version)
    .configureHelp({ subcommandTerm: (command) => command.name() })
    // Unlike a bare write, the console survives a reader that has gone, such as `head`.
    .configureOutput({ writeOut: (text) => console.log(text.trimEnd()) })
    .hook("preAction", (_, command) => checkPipedSpec(command))
    .exitOverride();
  for (const add of COMMANDS) add(program, signal);
  return program.addHelpText("after", EXAMPLES);
}

/** Left alone, a word that is no command would go to `generate`, which would only ask for --config. */
function checkCommand(program: Command, word: string): void {
  const names = program.commands.map((command) => command.name());
  if (word.startsWith("-") || word === "help" || names.includes(word)) return;
  const visible = program.createHelp().visibleCommands(program);
  const advice = word.endsWith(".json")
    ? `To write the rows of a spec, give it with -c: lakeproof -c ${word}`
    : suggest(
        word,
        visible.map((command) => command.name()),
      );
  throw badOption(`There is no command ${JSON.stringify(word)}. ${advice}`);
}

export async function runProgram(program: Command, args: string[]): Promise<void> {
  const [first] = args;
  if (first === undefined) return program.help({ error: true });
  // An address in the wrong place, such as after --config, would be repeated in the message about it.
  for (const arg of args) refusePassword(arg.replace(/^--[\w-]+=/, ""));
  checkCommand(program, first === "help" ? (args[1] ?? first) : first);
  await program.parseAsync(first === "mapreduce" ? rewriteOriginalFlags(args) : args, { from: "user" });
}
