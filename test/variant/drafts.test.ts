import fc from "fast-check";
import { expect, test } from "vitest";
import { literalsOf, vectorOfLiterals } from "../../src/batch/literals.ts";
import { variantsOfJson } from "../../src/batch/variants.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { STRING } from "../../src/schema/types.ts";
import { decodeVariant } from "../../src/schema/variant/decode.ts";
import { encodeVariant } from "../../src/schema/variant/encode.ts";
import { parseVariant } from "../../src/schema/variant/parse.ts";
import { describeVariant, EVENT_FIELDS, generatedVariants, outcomeOf } from "./support.ts";

// The variants that kernels generate or parse, against the code that handles single values.

const workspace = new Workspace();
const hex = (bytes) => Buffer.from(bytes).toString("hex");
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const MANY_FIELDS = Array.from({ length: 300 }, (_, index) => ({ name: `field ${index}`, type: "boolean" }));

test.each([
  ["any value", {}, 3000],
  ["fields", { fields: [...EVENT_FIELDS, { name: "extra", type: "list<variant>" }], irregular: 0.5 }, 1000],
  ["300 fields", { fields: MANY_FIELDS }, 30],
  ["long text", { fields: [{ name: "text", type: "string", length: 70_000 }] }, 5],
])("%s: generated variants have the encoder's bytes", async (_, keys, count) => {
  const variants = await generatedVariants(keys, count);
  expect(variants.map(hex)).toEqual(variants.map((bytes) => hex(encodeVariant(decodeVariant(bytes)))));
});

test("fields keep their stated values, at any depth", async () => {
  const fields = [
    { name: "z", type: "int8", set: [-3] },
    { name: "absent", type: "string", nullRatio: 1 },
    { name: "no", type: "boolean", set: [false] },
    { name: "wide", type: "decimal(38,1)", set: ["-123456789012345678901234567890.5"] },
    { name: "inner", type: "variant", set: [{ z: [true, false, 1.5, "é"], no: {} }] },
  ].map((field) => ({ nullRatio: 0, ...field }));
  const [bytes] = await generatedVariants({ fields, irregular: 0 }, 1);
  expect(describeVariant(hex(bytes))).toMatchInlineSnapshot(`
    {
      "absent": "null null",
      "inner": {
        "no": {},
        "z": [
          "boolean true",
          "boolean false",
          "decimal(9,1) 15",
          "string é",
        ],
      },
      "no": "boolean false",
      "wide": "decimal(38,1) -1234567890123456789012345678905",
      "z": "int8 -3",
    }
  `);
});

test("a field that takes its variant past the limit of depth is refused", async () => {
  const fields = [{ name: "inner", type: "variant", nullRatio: 0, set: [nested(500)] }];
  await expect(generatedVariants({ fields, irregular: 0 }, 1)).rejects.toThrow("500 levels");
});

/** What the kernel makes of each text, or `undefined` where it leaves it. */
function parsedByKernel(texts: string[]) {
  return workspace.scratch.scoped(() => {
    const parsed = variantsOfJson(
      workspace,
      vectorOfLiterals(workspace, STRING, texts),
      () => new Uint8Array(),
    );
    return literalsOf(workspace, { kind: "variant" }, parsed).map((bytes) => hex(bytes) || undefined);
  });
}

const parsedAlone = (json) => outcomeOf(() => hex(encodeVariant(parseVariant(json))));
const DOCUMENTS = fc
  .sample(fc.tuple(fc.jsonValue({ stringUnit: "grapheme", maxDepth: 4 }), fc.constantFrom("", " ", "\t\r")), {
    numRuns: 2000,
    seed: 1,
  })
  .map(([value, indent]) => JSON.stringify(value, null, indent));

test("the kernel parses common JSON itself", () => {
  const limits = [7n, 15n, 31n, 63n].flatMap((bits) => [-1n, 0n, 1n].map((step) => 2n ** bits + step));
  const digits = [9, 10, 18, 19, 38].flatMap((count) => [
    `0.${"0".repeat(count - 1)}1`,
    `9.${"9".repeat(count - 1)}`,
  ]);
  const texts = [
    ...[...limits, ...digits, "0", "0.00", "1e0", "1.5E+3", "2e-7", "9".repeat(38)].flatMap((text) => [
      `${text}`,
      `-${text}`,
    ]),
    ...["true", " false", "null\n", '""', "[ ]", "{ }", '"\\ud83d\\ude00\\u0000\\/"', nested(500)],
    '{"😀":1,"\uffff":2,"\\u0061":{"b":[{"a":1},{"a":2,"":3}]},"ab":0}',
    JSON.stringify(Object.fromEntries(MANY_FIELDS.map(({ name }) => [name, "x\n".repeat(200)]))),
  ];
  expect(parsedByKernel(texts)).toEqual(texts.map(parsedAlone));
  expect(parsedByKernel(DOCUMENTS).filter(Boolean).length).toBeGreaterThan(0.8 * DOCUMENTS.length);
});

test("it gives any other text the parser's value, or leaves it", () => {
  const edits = fc.sample(
    fc.tuple(fc.noBias(fc.nat()), fc.nat(2), fc.constantFrom("", ...'"\\,:[]{}0-+.eEu \0\n\v')),
    {
      numRuns: DOCUMENTS.length * 10,
      seed: 2,
    },
  );
  const edited = edits.map(([position, removed, added], index) => {
    const characters = [...DOCUMENTS[index % DOCUMENTS.length]];
    characters.splice(position % (characters.length + 1), removed, added);
    return characters.join("");
  });
  const texts = [
    ...[
      "",
      " ",
      "01",
      "1.",
      ".5",
      "+1",
      "-",
      "1e",
      "1e999",
      "nul",
      "null\0",
      "True",
      "[1,]",
      "[1}",
      "1 2",
      "\ufeff1",
    ],
    ...['{"a":1,"a":1}', '{"a":1,"\\u0061":2}', '"\\ud800"', '"\t"', '"a', `1${"0".repeat(38)}`, nested(501)],
    ...DOCUMENTS,
    ...edited,
  ];
  const parsed = parsedByKernel(texts);
  expect(texts.filter((json, slot) => parsed[slot] && parsed[slot] !== parsedAlone(json))).toEqual([]);
});
