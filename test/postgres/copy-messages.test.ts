import { expect, test } from "vitest";
import { CopySplitter, HEADER, TRAILER } from "../../src/connectors/postgres/copy-messages.ts";

function message(type, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const length = Buffer.alloc(4);
  length.writeInt32BE(body.length + 4);
  return Buffer.concat([Buffer.from(type), length, body]);
}

const START = message("H", [1, 0, 0]);
const NOTICE = message("N", "Mdone\0\0");
const END = Buffer.concat([message("c"), message("C", "COPY 1\0"), message("Z", "T")]);

/** Hands the bytes over in pieces of one size, as a socket might. */
function split(bytes, size) {
  const others = [];
  const blocks = [];
  const splitter = new CopySplitter(
    (other) => others.push(other),
    ({ pieces, start, end, rowCount }) =>
      blocks.push({ rowCount, bytes: Buffer.concat(pieces).subarray(start, end) }),
  );
  let hasEnded = false;
  for (let at = 0; at < bytes.length; at += size) {
    const piece = bytes.subarray(at, at + size);
    if (hasEnded) others.push(piece);
    else hasEnded = splitter.add(piece);
  }
  return { blocks, others: Buffer.concat(others), hasEnded };
}

test.each([0, 1, 8191, 8192, 8193])("%i rows come out the same, wherever the socket cuts them", (count) => {
  const rows = Array.from({ length: count }, (_, index) => "dcE".repeat(1 + (index % 3)));
  const data = [...rows, TRAILER].map((row, index) => message("d", index === 0 ? HEADER : "", row));
  const sent = Buffer.concat([START, data[0], NOTICE, ...data.slice(1), END]);
  const whole = split(sent, sent.length);
  expect(whole.others).toEqual(Buffer.concat([START, NOTICE, END]));
  expect(whole.blocks.reduce((sum, { rowCount }) => sum + rowCount, 0)).toBe(count);
  // The first row has the end of COPY's header where the others have their message's.
  const found = Buffer.concat(whole.blocks.map(({ bytes }) => bytes)).subarray(5);
  expect(found.equals(Buffer.concat(rows.map((row) => message("d", row))).subarray(5))).toBe(true);
  const summary = (result) => JSON.stringify(result);
  for (const size of [3, 7, 1000]) expect(summary(split(sent, size))).toBe(summary(whole));
});

test("an error among the rows reaches the client, with all that follows", () => {
  const failure = Buffer.concat([message("E", "Mno\0\0"), message("Z", "E")]);
  const sent = Buffer.concat([START, message("d", HEADER, "row"), failure]);
  expect(split(sent, 1)).toEqual({ blocks: [], others: Buffer.concat([START, failure]), hasEnded: true });
});
