import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { spellOptions } from "../../src/base/options.ts";
import { createProgram } from "../../src/cli/program.ts";
import { SPELLINGS } from "../../src/cli/spellings.ts";
import { ROOT } from "../support/paths.ts";

const FLAG = /(?<![-\w])--[a-z][a-z-]*(?![\w.]| [<>=])|(?<=[ "`])-[fnos](?=[ ,])/g;
const OTHER_PROGRAMS_FLAGS = [
  "--disable-wasm-trap-handler",
  "--wasm-max-mem-pages",
  "--add-opens",
  "--long",
  "--schema-only",
];
/** A printed report advises what to type, as do the comments of an inferred spec and the help for its keys. */
const FILES_WITH_ADVICE =
  /verify\/report\/(text|phrases)|own-reader|flags-hint|choose-dialect|spec-keys|history\/keys/;
const NAMED_OPTION = /\b(?:option|refuseOption|checkWholeNumber|checkNames|readOption)\(\s*"([\w.]+)"/g;

// Importing the spellings has set them for the process.
spellOptions({});

const sources = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts") && !path.startsWith("cli/"))
  .map((path) => {
    const text = readFileSync(join(ROOT, "src", path), "utf8");
    return { path, code: text.replace(/^\s*(\/\/|\/?\*).*/gm, "") };
  });

function flagsOf(command: Command): string[] {
  return [...command.options.flatMap(({ long }) => long ?? []), ...command.commands.flatMap(flagsOf)];
}

test("the library's sources name no flags", () => {
  const found = sources
    .filter(({ path }) => !FILES_WITH_ADVICE.test(path))
    .flatMap(({ path, code }) =>
      (code.match(FLAG) ?? [])
        .filter((flag) => !OTHER_PROGRAMS_FLAGS.includes(flag))
        .map((flag) => `${path}: ${flag}`),
    );
  expect(found).toEqual([]);
});

test("the command has a spelling for each option that the library names", () => {
  const names = sources.flatMap(({ code }) => [...code.matchAll(NAMED_OPTION)].map(([, name]) => name!));
  expect(names).toContain("partitionBy");
  expect(names.filter((name) => !(name in SPELLINGS))).toEqual([]);
});

test("each spelling is a flag that some command takes", () => {
  const flags = flagsOf(createProgram(AbortSignal.abort()));
  const spelled = Object.values(SPELLINGS).flatMap((text) => text.match(/--[a-z-]+/g) ?? []);
  expect(spelled.filter((flag) => !flags.includes(flag))).toEqual([]);
});
