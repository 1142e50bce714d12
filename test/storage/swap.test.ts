import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FolderDestination } from "../../src/jobs/sink/destination.ts";
import { DiskStorage } from "../../src/storage/disk.ts";
import { withFolder } from "../support/paths.ts";

const CLAIM = { name: "t", format: "csv", layout: "parts", part: undefined, overwrite: false };

async function write(storage, paths, text) {
  const destination = new FolderDestination(storage);
  const create = await destination.claim(CLAIM, paths);
  for (const path of paths) {
    const file = await create(path, 0);
    await file.append(Buffer.from(text), 0);
    await file.close();
  }
  await destination.commit().finally(() => destination.release());
}

function contents(root) {
  const paths = readdirSync(root, { recursive: true, encoding: "utf8" }).sort();
  const files = paths.filter(
    (path) => !path.startsWith(".lakeproof/t.csv") && statSync(join(root, path)).isFile(),
  );
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(root, path), "utf8")]));
}

/** A storage on which something happens just before the `count`th folder is moved. */
function meddled(root, count, meddle) {
  const storage = new DiskStorage(root);
  const { move } = storage.folders;
  let moves = 0;
  storage.folders.move = (folder, to) => {
    if (++moves === count) meddle();
    return move(folder, to);
  };
  return storage;
}

const withEarlier = (check) => () =>
  withFolder(async (root) => {
    await write(new DiskStorage(root), ["t/a=1/0", "t/a=2/0"], "old");
    await check(root);
  });

test(
  "a folder of nothing but earlier files is replaced whole",
  withEarlier(async (root) => {
    const { ino } = statSync(join(root, "t"));
    await write(new DiskStorage(root), ["t/a=1/0", "t/a=3/0"], "new");
    expect(contents(root)).toEqual({ "t/a=1/0": "new", "t/a=3/0": "new" });
    expect(statSync(join(root, "t")).ino).not.toBe(ino);
    expect(readdirSync(join(root, ".lakeproof"))).toEqual(["t.csv"]);
  }),
);

test(
  "a single file takes the place of a folder",
  withEarlier(async (root) => {
    await write(new DiskStorage(root), ["t.csv"], "new");
    expect(readdirSync(root).sort()).toEqual([".lakeproof", "t.csv"]);
  }),
);

test.for([
  ["another file", (root) => writeFileSync(join(root, "t/a=2/notes"), "mine"), "t/a=2/notes"],
  ["an empty folder", (root) => mkdirSync(join(root, "t/mine")), "t/mine"],
  ["other rights", (root) => chmodSync(join(root, "t"), 0o711), "t"],
  ["other rights within", (root) => chmodSync(join(root, "t/a=1"), 0o711), "t/a=1"],
])("a folder with %s stays, and its files are replaced", ([, change, path]) =>
  withEarlier(async (root) => {
    change(root);
    const { ino, mode } = statSync(join(root, path));
    await write(new DiskStorage(root), ["t/a=1/0"], "new");
    expect(statSync(join(root, path))).toMatchObject({ ino, mode });
    expect(Object.values(contents(root)).filter((text) => text !== "mine")).toEqual(["new"]);
  })(),
);

test("a link to a folder stays a link", () =>
  withFolder(async (root) => {
    mkdirSync(join(root, "elsewhere"));
    symlinkSync("elsewhere", join(root, "t"));
    for (const text of ["old", "new"]) await write(new DiskStorage(root), ["t/0", "t/1"], text);
    expect(lstatSync(join(root, "t")).isSymbolicLink()).toBe(true);
    expect(contents(join(root, "elsewhere"))).toEqual({ 0: "new", 1: "new" });
  }));

test.for([1, 2])("a file that arrives before rename %i of the swap is kept", (count) =>
  withEarlier(async (root) => {
    const storage = meddled(root, count, () => {
      mkdirSync(join(root, "t/a=2"), { recursive: true });
      writeFileSync(join(root, "t/a=2/notes"), "mine");
    });
    await write(storage, ["t/a=1/0"], "new");
    expect(contents(root)).toEqual({ "t/a=1/0": "new", "t/a=2/notes": "mine" });
  })(),
);

test(
  "a failure between the renames puts the earlier folder back",
  withEarlier(async (root) => {
    const storage = meddled(root, 2, () => {
      throw new Error("cut");
    });
    await expect(write(storage, ["t/a=1/0"], "new")).rejects.toThrow("cut");
    expect(contents(root)).toEqual({ "t/a=1/0": "old", "t/a=2/0": "old" });
  }),
);
