import fc from "fast-check";
import { expect, test } from "vitest";
import { checkUtf8, decimalsOfBigEndian, spreadOverNulls, unpackFlags } from "../../src/batch/expand.ts";
import { literalsOf, vectorOfBytes, vectorOfLiterals } from "../../src/batch/literals.ts";
import { dropNulls } from "../../src/batch/select.ts";
import type { BytesVector, LeafVector } from "../../src/batch/vector.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { widthOf } from "../../src/schema/layout.ts";
import type { Literal, PrimitiveType } from "../../src/schema/types.ts";

const workspace = new Workspace();

test("bits become flags in either order", () => {
  const bits = workspace.copyIn(Uint8Array.of(0b0000_0011, 0, 0b1000_0000)).address;
  const flags = (order: "lowestFirst" | "highestFirst") =>
    workspace.viewOf({ address: unpackFlags(workspace, bits, 24, order), length: 24 }).join("");
  expect(flags("lowestFirst")).toBe("110000000000000000000001");
  expect(flags("highestFirst")).toBe("000000110000000010000000");
});

test.each<[PrimitiveType, fc.Arbitrary<Literal>]>([
  [{ kind: "boolean" }, fc.boolean()],
  [{ kind: "date" }, fc.bigInt(-1000n, 1000n)],
  [{ kind: "int", bits: 64, signed: false }, fc.bigInt(0n, 2n ** 64n - 1n)],
  [{ kind: "fixed", length: 19 }, fc.uint8Array({ minLength: 19, maxLength: 19 })],
  [{ kind: "string" }, fc.string()],
])("spreading undoes dropping the nulls of %o", (type, values) => {
  const property = fc.property(fc.array(fc.option(values)), (literals) => {
    const vector = vectorOfLiterals(workspace, type, literals) as LeafVector;
    const spread = spreadOverNulls(workspace, dropNulls(workspace, vector), vector.validity, vector.length);
    expect(literalsOf(workspace, type, spread)).toEqual(literals);
  });
  fc.assert(property, { seed: 1 });
});

test.each([18, 38, 76])("big-endian decimals of any length become %i digits, or are refused", (precision) => {
  const type = { kind: "decimal", precision, scale: 0 } as const;
  const width = widthOf(type)!;
  const stored = fc.tuple(fc.uint8Array({ minLength: 1, maxLength: 34, size: "max" }), fc.nat(20));
  const property = fc.property(stored, ([digits, padding]) => {
    const bytes = Buffer.concat([Buffer.alloc(padding, digits[0]! < 0x80 ? 0 : 0xff), digits]);
    const value = BigInt.asIntN(bytes.length * 8, BigInt(`0x${bytes.toString("hex")}`));
    const convert = () => decimalsOfBigEndian(workspace, vectorOfBytes(workspace, [bytes], undefined), width);
    if (BigInt.asIntN(width * 8, value) === value)
      expect(literalsOf(workspace, type, convert())).toEqual([value]);
    else expect(convert).toThrow(/more digits/);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("each value has to be UTF-8 by itself", () => {
  const check = (...values: number[][]) => {
    const bytes = values.map((value) => Uint8Array.from(value));
    checkUtf8(workspace, vectorOfBytes(workspace, bytes, undefined) as BytesVector);
  };
  expect(() => check([0x61], [0xc3, 0xa9], [])).not.toThrow();
  expect(() => check([0xc3], [0xa9])).toThrow(/not UTF-8/);
  expect(() => check([0xff])).toThrow(/not UTF-8/);
});
