import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { createProgram } from "../../src/cli/program.ts";
import { ROOT } from "../support/paths.ts";

export interface Block {
  language: string;
  text: string;
}

export interface Page {
  name: string;
  text: string;
  blocks: Block[];
}

function pageAt(name: string): Page {
  const text = readFileSync(join(ROOT, name), "utf8");
  const fences = text.matchAll(/^```(\w*)\n(.*?)^```$/gms);
  return { name, text, blocks: Array.from(fences, ([, language, text]) => ({ language, text })) };
}

function markdownIn(folder: string, recursive: boolean): Page[] {
  const names = readdirSync(join(ROOT, folder), { recursive, encoding: "utf8" });
  return names.filter((name) => name.endsWith(".md")).map((name) => pageAt(join(folder, name)));
}

/** Each example of a help is a block of its own. Two spaces end the command, and start what it does. */
function helpsOf(command: Command, name: string): Page[] {
  let text = "";
  command.configureOutput({ writeOut: (piece) => (text += piece) }).outputHelp();
  const lines = text.split("Examples:\n")[1]?.match(/^ {2}\S.*$/gm) ?? [];
  const blocks = lines.map((line) => ({ language: "sh", text: line.trim().split("  ")[0] }));
  const visible = command.createHelp().visibleCommands(command);
  const inner = command.commands.filter((each) => visible.includes(each));
  return [
    { name: `${name} --help`, text, blocks },
    ...inner.flatMap((each) => helpsOf(each, `${name} ${each.name()}`)),
  ];
}

export const PAGES = [...markdownIn(".", false), ...markdownIn("docs", true)];
export const HELPS = helpsOf(createProgram(new AbortController().signal), "lakeproof");
