import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { Argument, Command } from "commander";
import { measure } from "./measure.ts";
import { describeMachine, describeResults, describeTarget } from "./report.ts";
import type { Case, Suite } from "./suite.ts";

const SUITES = readdirSync(join(import.meta.dirname, "suites")).map((file) => basename(file, ".ts"));

const program = new Command("npm run bench --")
  .addArgument(new Argument("[suite...]", "the suites to run (default: all)").choices(SUITES))
  .option("--runs <count>", "runs of each contender", Number, 5)
  .option("--case <names>", "only these cases, with commas between", (names) => names.split(","))
  .option("--only <pattern>", "only the contenders whose names match; prints no targets")
  .option("--disk <folder>", "a folder on a RAM disk", "/dev/shm")
  .parse();
const options = program.opts<{ runs: number; case?: string[]; only?: string; disk: string }>();

async function chosenCases(): Promise<(Case & { suite: string })[]> {
  const all = [];
  for (const suite of program.args.length > 0 ? program.args : SUITES) {
    const { cases }: { cases: Suite } = await import(`./suites/${suite}.ts`);
    all.push(...cases.map((one) => ({ ...one, suite })));
  }
  const names = all.map(({ name }) => name);
  const unknown = options.case?.find((name) => !names.includes(name));
  if (unknown)
    program.error(`There is no case "${unknown}". Choose from: ${[...new Set(names)].join(", ")}.`);
  const pattern = new RegExp(options.only ?? "", "i");
  return all
    .filter(({ name }) => options.case?.includes(name) ?? true)
    .map((one) => ({ ...one, contenders: one.contenders.filter(({ name }) => pattern.test(name)) }))
    .filter(({ contenders }) => contenders.length > 0);
}

if (!Number.isInteger(options.runs) || options.runs < 1)
  program.error("--runs needs a whole number from 1 up.");
if (!existsSync(options.disk)) program.error(`${options.disk} does not exist. Name a RAM disk with --disk.`);
const cases = await chosenCases();
if (cases.length === 0) program.error(`No contender's name matches "${options.only}".`);

console.log(await describeMachine(options.runs, options.disk));
for (const one of cases) {
  console.log(`\n## ${one.suite}: ${one.name}\n`);
  const results = await measure(one, options.runs, options.disk);
  console.log(describeResults([...results.values()]));
  if (options.only !== undefined) continue;
  const targets = one.targets((contender) => results.get(contender)!);
  console.log(`\n${targets.map(describeTarget).join("\n")}`);
}
