import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeAll, expect } from "vitest";
import { PAGES } from "../../docs/pages.ts";
import { CLI } from "../../support/paths.ts";
import { pythonInterpreter } from "../../support/python.ts";
import { useFolder } from "../../support/test-folder.ts";

/** The text of a docs page's code blocks in one language. */
export function blocksOf(page: string, language: string): string[] {
  const { blocks } = PAGES.find(({ name }) => name === page);
  return blocks.filter((block) => block.language === language).map(({ text }) => text);
}

/** Runs scripts as a reader of the docs would, with lakeproof, Python, pytest and dbt on the PATH. */
export function useShell(requirements = "requirements.txt") {
  const programs = useFolder();
  beforeAll(async () => {
    const python = await pythonInterpreter(join(import.meta.dirname, requirements));
    // The environment's own launchers name the folder in which it was made, before it was moved.
    const launchers = {
      lakeproof: `"${process.execPath}" "${CLI}"`,
      python: `"${python}"`,
      pytest: `"${python}" -m pytest`,
      dbt: `"${python}" -c "from dbt.cli.main import cli; cli()"`,
    };
    for (const [name, command] of Object.entries(launchers)) {
      writeFileSync(join(programs.path, name), `#!/bin/sh\nexec ${command} "$@"\n`, { mode: 0o755 });
    }
  });

  return (script: string, cwd: string) => {
    const PATH = programs.path + delimiter + process.env.PATH;
    const env = { ...process.env, PATH, DO_NOT_TRACK: "1", DBT_SEND_ANONYMOUS_USAGE_STATS: "false" };
    // On a socket, bash may read ~/.bashrc, which can put another pytest first on the PATH.
    const { status, stdout, stderr } = spawnSync("bash", ["--norc", "-ec", script], {
      cwd,
      env,
      encoding: "utf8",
    });
    return { status, output: stdout + stderr };
  };
}

/** Applies a `diff` block of one removed and one added line. */
export function plantBug(path: string, diff: string): void {
  const [removed, added] = diff.split("\n").map((line) => line.slice(1));
  const text = readFileSync(path, "utf8");
  expect(text).toContain(removed);
  writeFileSync(path, text.replace(removed, added));
}

/** The page quotes some whole lines of the output. */
export function expectQuoted(output: string, quote: string): void {
  const linesOf = (text: string) =>
    text
      .trim()
      .split("\n")
      .map((line) => line.trim());
  expect(linesOf(output), output).toEqual(expect.arrayContaining(linesOf(quote)));
}
