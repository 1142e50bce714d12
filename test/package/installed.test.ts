import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { getAttributeSync, setAttributeSync } from "@napi-rs/xattr";
import { beforeAll, describe, expect, test } from "vitest";
import { PARQUET_CODECS } from "../../src/schema/parquet-options.ts";
import { ACCESS, ACL } from "../support/acl.ts";
import { connectToDuckDb } from "../support/duckdb.ts";
import { ROOT } from "../support/paths.ts";
import { run } from "../support/process.ts";
import { useFolder } from "../support/test-folder.ts";

// Enough rows for worker threads to start.
const ROWS = 400_000;
const MOST_INSTALLED_BYTES = 20_000_000;

const PROGRAM = `
import { generate, type Spec } from "lakeproof";

const id = { name: "id", type: "int64", repetition: "REQUIRED" };
const spec: Spec = { name: "small", numRows: ${ROWS}, columns: [id] };
await generate(spec, { output: "library", threads: 2 });

export function misuse() {
  // @ts-expect-error: this line is an error unless the declarations have decayed to \`any\`.
  return generate({ columns: [{ name: 1 }] });
}
`;

const folder = useFolder();
const repository = () => join(folder.path, "repository");

/** The working tree as a repository of its own, since packing rebuilds dist/. */
beforeAll(async () => {
  const listed = await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: ROOT,
  });
  for (const file of listed.split("\0").filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), join(repository(), file));
  }
  const settings = ["user.name=test", "user.email=test@localhost", "commit.gpgsign=false"].flatMap((each) => [
    "-c",
    each,
  ]);
  for (const command of [["init"], ["add", "--all"], ["commit", "--message", "Copy the working tree"]]) {
    await run("git", [...settings, ...command], { cwd: repository() });
  }
});

async function tarball(): Promise<string> {
  symlinkSync(join(ROOT, "node_modules"), join(repository(), "node_modules"));
  await run("npm", ["pack"], { cwd: repository() });
  const { name, version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  return join(repository(), `${name}-${version}.tgz`);
}

async function rowsIn(path: string): Promise<number> {
  const duckdb = await connectToDuckDb();
  const result = await duckdb.runAndReadAll("SELECT count(DISTINCT id) FROM read_parquet($1)", [path]);
  duckdb.closeSync();
  return Number(result.getRows()[0]![0]);
}

describe.each([
  { origin: "tarball", source: tarball },
  { origin: "git URL", source: async () => `git+${pathToFileURL(repository())}` },
])("installed from a $origin", ({ origin, source }) => {
  const project = () => join(folder.path, origin);
  const inProject = (program: string, ...args: string[]) => run(program, args, { cwd: project() });
  const lakeproof = (...args: string[]) => inProject(join(project(), "node_modules/.bin/lakeproof"), ...args);

  beforeAll(async () => {
    mkdirSync(project());
    writeFileSync(join(project(), "package.json"), JSON.stringify({ private: true, type: "module" }));
    cpSync(join(ROOT, "bench/workloads/events.json"), join(project(), "events.json"));
    await inProject("npm", "install", "--no-audit", "--no-fund", "--prefer-offline", await source());
  });

  test.each(PARQUET_CODECS)("the command writes Parquet with the codec %s", async (codec) => {
    await lakeproof(
      "-c",
      "events.json",
      "-o",
      codec,
      "-n",
      `${ROWS}`,
      "--threads",
      "2",
      "--compression",
      codec,
    );
    expect(await rowsIn(join(project(), codec, "events.parquet"))).toBe(ROWS);
  });

  // Without the native reader of ACLs, a rerun would drop them and raise no error.
  test.runIf(process.platform === "linux")(
    "the command keeps the ACL of a file that it replaces",
    async () => {
      const write = () => lakeproof("-c", "events.json", "-o", "private", "-n", "10");
      const file = join(project(), "private/events.parquet");
      await write();
      setAttributeSync(file, ACCESS, ACL);
      await write();
      expect(getAttributeSync(file, ACCESS)).toEqual(ACL);
    },
  );

  test("the command runs a config that ships with it", async () => {
    await lakeproof("--config", "node_modules/lakeproof/configs/all-logical-types.json");
    expect(readdirSync(join(project(), "output"))).toContainEqual(expect.stringMatching(/\.parquet$/));
  });

  test("the install is small, and has the notices of what is bundled", () => {
    const installed = join(project(), "node_modules");
    const sizes = readdirSync(installed, { recursive: true }).map(
      (path) => statSync(join(installed, path)).size,
    );
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(MOST_INSTALLED_BYTES);
    expect(readFileSync(join(installed, "lakeproof/dist/THIRD-PARTY-NOTICES.txt"), "utf8")).toContain(
      "\nzod ",
    );
  });

  test("the declarations lead to no other packages than these", () => {
    const copied = readdirSync(join(project(), "node_modules/lakeproof/dist/types/packages"));
    expect(["jsonc-parser", "zod"]).toEqual(expect.arrayContaining(copied));
  });

  test("the command has its word lists and its chart library", async () => {
    const spec = {
      name: "places",
      numRows: 3,
      columns: [{ name: "code", type: "string", repetition: "REQUIRED", realistic: "countryCode" }],
    };
    writeFileSync(join(project(), "places.json"), JSON.stringify(spec));
    expect(await lakeproof("cat", "-c", "places.json")).toMatch(/^(\{"code":"[A-Z]{2}"\}\n?){3}$/);
    const bundle = createRequire(join(project(), "node_modules/lakeproof/dist/cli.cjs"));
    expect(readFileSync(bundle.resolve("#chart-library"), "utf8")).toContain("Chart.js v");
  });

  test("a strict TypeScript program compiles against the library, and runs", async () => {
    writeFileSync(join(project(), "program.ts"), PROGRAM);
    const flags = ["--strict", "--module", "nodenext", "--target", "es2022"];
    await inProject(join(ROOT, "node_modules/.bin/tsc"), ...flags, "program.ts");
    await inProject(process.execPath, "program.js");
    expect(await rowsIn(join(project(), "library/small.parquet"))).toBe(ROWS);
  });
});
