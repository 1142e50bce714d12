import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, withFolder } from "../support/paths.ts";

const VALUES = ["schema", "batch", "codecs", "text", "filter"];
const CORE = [...VALUES, "spec", "net", "storage", "generate", "formats"];

/** What each folder of src/ may import. */
const ALLOWED: Record<string, string[]> = {
  schema: [],
  net: ["schema"],
  storage: ["schema", "net"],
  batch: ["schema"],
  spec: ["schema"],
  codecs: ["schema", "batch"],
  text: ["schema", "batch"],
  filter: ["schema", "batch"],
  generate: [...VALUES, "spec"],
  formats: [...VALUES, "storage"],
  iceberg: CORE,
  kafka: CORE,
  pinot: CORE,
  verify: CORE,
  jobs: [...CORE, "iceberg", "kafka", "pinot", "verify"],
  cli: ["schema", "spec", "jobs"],
};

const FORMS = {
  value: (path: string) => `import { one } from "${path}";\nexport const two = one;\n`,
  type: (path: string) => `import type { One } from "${path}";\nexport type Two = One;\n`,
  dynamic: (path: string) => `export const two = import("${path}");\n`,
  reexport: (path: string) => `export { one } from "${path}";\n`,
};

/** Whether the project's lint rules refuse an import in a file with this text at this path. */
function refusals(files: { path: string; text: string }[]): Promise<boolean[]> {
  return withFolder((folder) => {
    for (const name of ["biome.json", ".gitignore"]) copyFileSync(join(ROOT, name), join(folder, name));
    for (const { path, text } of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const flags = ["lint", "--reporter=github", "--max-diagnostics=none"];
    const { stdout } = spawnSync(join(ROOT, "node_modules/.bin/biome"), flags, {
      cwd: folder,
      encoding: "utf8",
    });
    const errors = stdout.split("\n").filter((line) => /^::error .*noRestrictedImports/.test(line));
    return files.map(({ path }) => errors.some((line) => line.includes(`${path},`)));
  });
}

test("every folder of src/ has a rule", () => {
  const folders = readdirSync(join(ROOT, "src"), { withFileTypes: true }).filter((entry) =>
    entry.isDirectory(),
  );
  expect(Object.keys(ALLOWED)).toEqual(expect.arrayContaining(folders.map((folder) => folder.name)));
});

test.each(Object.entries(FORMS))("the linter refuses exactly the forbidden imports: %s", async (_, form) => {
  const files = Object.entries(ALLOWED).flatMap(([from, allowed]) =>
    Object.keys(ALLOWED).flatMap((to) => {
      const isForbidden = from !== to && !allowed.includes(to);
      if (from === to) return [];
      return [
        { path: `src/${from}/${to}.ts`, text: form(`../${to}/one.ts`), isForbidden },
        { path: `src/${from}/inner/${to}.ts`, text: form(`../../${to}/inner/one.ts`), isForbidden },
      ];
    }),
  );
  files.push(
    { path: "src/index.ts", text: form("./formats/one.ts"), isForbidden: true },
    { path: "kernels/inner/one.ts", text: form("../../src/schema/one.ts"), isForbidden: true },
  );
  const refused = await refusals(files);
  expect(files.filter(({ isForbidden }, index) => isForbidden !== refused[index])).toEqual([]);
});
