import { expect, test } from "vitest";
import { readRange } from "../../src/storage/input-file.ts";
import { openInput } from "../../src/storage/open.ts";
import { withHttpStub } from "../support/servers/http-stub.ts";

const SIZE = 4 << 20;

/** Runs `use` with an open file, which a gateway serves as `file` describes it at that moment. */
function withServed(file, use, listed = {}) {
  function answer({ path }) {
    const query = new URLSearchParams(path.split("?")[1]);
    if (query.get("op") !== "OPEN") return { status: 200, body: JSON.stringify({ FileStatus: file }) };
    const length = file.cuts-- > 0 ? 1 : Number(query.get("length"));
    return { status: 200, body: "x".repeat(length) };
  }
  return withHttpStub(answer, async (url) => {
    const input = await openInput(`${url.replace("http", "webhdfs")}/file`, "file", listed);
    await use(input).finally(input.close);
  });
}

test.for([
  ["as long", SIZE],
  ["longer", SIZE + 1],
])("a file that is replaced in mid-read by one %s is an error", ([, length]) => {
  const file = { type: "FILE", length: SIZE, modificationTime: 1 };
  return withServed(file, async (input) => {
    await readRange(input, 0, 10);
    Object.assign(file, { length, modificationTime: 2 });
    await expect(readRange(input, SIZE / 2, 10)).rejects.toThrow(/changed while it was being read/);
  });
});

test("a file that was replaced by one as long since it was listed is an error", () =>
  withServed(
    { type: "FILE", length: 100, modificationTime: 2 },
    (input) => expect(readRange(input, 0, 100)).rejects.toThrow(/changed while it was being read/),
    { byteLength: 100, version: "100-1" },
  ));

test("a small file that grew since its length was learnt is not read in part", () => {
  const file = { type: "FILE", length: 100, modificationTime: 1 };
  return withServed(file, async (input) => {
    file.length = 200;
    await expect(readRange(input, 0, 100)).rejects.toThrow(/changed while it was being read/);
  });
});

test("an answer that ends early is asked for again", () =>
  withServed({ type: "FILE", length: 100, modificationTime: 1, cuts: 1 }, async (input) => {
    expect((await readRange(input, 0, 100)).toString()).toBe("x".repeat(100));
  }));
