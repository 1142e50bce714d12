import { mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { DiskStorage } from "../../src/storage/disk.ts";
import { writeAt } from "../../src/storage/file-system.ts";
import { writeWholeFile } from "../../src/storage/storage.ts";
import { withFolder } from "../support/paths.ts";

// A system may take fewer bytes than it is given. Here it always does.
vi.mock("node:fs", async (importOriginal) => {
  const fs = await importOriginal<typeof import("node:fs")>();
  function writevSync(descriptor: number, pieces: Uint8Array[], position: number) {
    return fs.writevSync(descriptor, [Buffer.concat(pieces).subarray(0, 3)], position);
  }
  return { ...fs, writevSync };
});

const bytesOf = (text: string) => Buffer.from(text);

test("writes pieces at offsets in any order, and shows the file only once it is published", () =>
  withFolder(async (root) => {
    const storage = new DiskStorage(root);
    await writeWholeFile(storage, "a/b/file", bytesOf("earlier"));
    const staging = storage.stage();
    const file = await staging.create("a/b/file");
    const target = { descriptor: file.descriptor!, location: file.location };
    writeAt(target, ["4", "", "56", "789ab", "c", "d"].map(bytesOf), 4);
    await file.append(bytesOf("0123"), 0);
    await file.close();
    const version = (await staging.versions()).get("a/b/file");
    expect(readFileSync(file.location, "utf8")).toBe("earlier");
    await staging.publish();
    await staging.discard();
    expect(readFileSync(file.location, "utf8")).toBe("0123456789abcd");
    expect(await storage.stat("a/b/file")).toMatchObject({
      path: "a/b/file",
      isFolder: false,
      size: 14,
      version,
    });
    expect(readdirSync(root, { recursive: true }).sort()).toEqual(["a", "a/b", "a/b/file"]);
  }));

test("reads ranges, lists and removes", () =>
  withFolder(async (root) => {
    const storage = new DiskStorage(root);
    for (const path of ["a/z", "a/b/c"]) await writeWholeFile(storage, path, bytesOf("0123456789"));
    expect(await storage.read("a/z", 2, 3)).toEqual(bytesOf("234"));
    expect(await storage.read("a/z", 8, 100)).toEqual(bytesOf("89"));
    await expect(storage.read("missing", 0, 1)).rejects.toThrow(/Cannot read .*missing/);
    expect(await storage.list("a")).toMatchObject([{ path: "a/b", isFolder: true }, { path: "a/z" }]);
    expect(await storage.list("missing")).toEqual([]);
    await storage.remove("a/b/c");
    expect(await storage.list("a")).toMatchObject([{ path: "a/z" }]);
    await storage.remove("a/z");
    expect(readdirSync(root)).toEqual([]);
  }));

test("no path leads out of the root", async () => {
  await expect(new DiskStorage("root").stage().create("a/../../b")).rejects.toThrow(/leads out of root/);
});

test("publishes nothing if two names are one folder", () =>
  withFolder(async (root) => {
    mkdirSync(join(root, "a"));
    symlinkSync("a", join(root, "alias"));
    const staging = new DiskStorage(root).stage();
    for (const path of ["a/0", "alias/1"]) await (await staging.create(path)).close();
    await expect(staging.publish({ keepsFoldersApart: true })).rejects.toThrow(/are one folder/);
    await staging.discard();
    expect(readdirSync(join(root, "a"))).toEqual([]);
  }));

test("another machine's staging folder is left alone until it has been idle for a day", () =>
  withFolder(async (root) => {
    const [recent, old] = ["recent", "oldold"].map((id) => `.lakeproof-staging-elsewhere-4194305-${id}`);
    for (const name of [recent!, old!]) mkdirSync(join(root, name));
    utimesSync(join(root, old!), 0, 0);
    await writeWholeFile(new DiskStorage(root), "file", bytesOf(""));
    expect(readdirSync(root).sort()).toEqual([recent, "file"]);
  }));
