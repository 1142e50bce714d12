import fc from "fast-check";
import { expect, test } from "vitest";
import { literalsOf, vectorOfLiterals } from "../../src/batch/literals.ts";
import { variantsOfGroups } from "../../src/batch/variant-groups.ts";
import { asGroup, variantsAsJson } from "../../src/batch/variants.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { literalAsJson } from "../../src/schema/literal-format.ts";
import { parseType } from "../../src/schema/type-syntax.ts";
import { STRING } from "../../src/schema/types.ts";
import { identityOf } from "../../src/schema/variant/compare.ts";
import { decodeVariant } from "../../src/schema/variant/decode.ts";
import { encodeVariant } from "../../src/schema/variant/encode.ts";
import { parseVariant } from "../../src/schema/variant/parse.ts";
import { groupOf, unshredder } from "../../src/schema/variant/shredding.ts";
import { isScalar, PRIMITIVES, sortedMembers } from "../../src/schema/variant/value.ts";
import { variantCases } from "../../src/spec/edges/variants.ts";
import { VARIANT_KINDS } from "../../src/spec/values/variants.ts";
import { toText } from "../../src/text/to-text.ts";
import { hashValues } from "../../src/verify/cells/hash.ts";
import { generatedVariants, outcomeOf } from "./support.ts";

// The kernels against the code that handles single values.

const VARIANT = { kind: "variant" } as const;
const workspace = new Workspace();
const JSON_TEXTS = [
  ..."1 1.00 -1 -1.0 0 0.000 1e0 10 0.1 [1,2] [2,1] [[1],2] {} []".split(" "),
  '{"a":1,"b":2}',
  '{"a":2,"b":1}',
  '{"a":1.0,"b":2}',
  JSON.stringify(['\u0001\n"\\'.repeat(9000)]),
  JSON.stringify({ tags: Array.from({ length: 300 }, (_, id) => ({ id })) }),
];
const small = await generatedVariants({}, 3000);
const variants = [
  ...small,
  ...(Object.values(variantCases(VARIANT_KINDS)).flat() as Uint8Array[]),
  ...JSON_TEXTS.map((json) => encodeVariant(parseVariant(json))),
  // A microsecond in each unit and zone, and a number as each float.
  ...PRIMITIVES.flatMap(([type]) => {
    if (type.kind === "float") return encodeVariant({ type, literal: 1.5 });
    return type.kind === "timestamp" ? encodeVariant({ type, literal: type.unit === "ns" ? 1000n : 1n }) : [];
  }),
];
const vector = vectorOfLiterals(workspace, VARIANT, [...variants, null]);
const hex = (literal) => literal && Buffer.from(literal).toString("hex");
const fieldOf = (name, type) => ({ name, type, nullable: true });

/** Floats and dates are spelt as in a column of their type. */
function jsonOf(variant) {
  if (Array.isArray(variant)) return `[${variant.map(jsonOf)}]`;
  if (!isScalar(variant))
    return `{${sortedMembers(variant).map(([key, member]) => `${JSON.stringify(key)}:${jsonOf(member)}`)}}`;
  const { type, literal } = variant;
  if (!["float", "date", "timestamp", "time"].includes(type.kind)) return literalAsJson(type, literal);
  const texts = toText(workspace, type, vectorOfLiterals(workspace, type, [literal]) as never);
  const [text] = literalsOf(workspace, STRING, texts);
  return Number.isFinite(literal) ? text : `"${text}"`;
}

test("JSON is that of single values", () => {
  const texts = variants.map((literal) => jsonOf(decodeVariant(literal)));
  expect(literalsOf(workspace, STRING, variantsAsJson(workspace, vector))).toEqual([...texts, null]);
});

test("hashes are equal just where the values are", () => {
  const address = hashValues(workspace, VARIANT, vector);
  const hashes = variants.map((_, slot) => workspace.view.getBigUint64(address + slot * 8, true));
  const identities = variants.map((literal) => identityOf(decodeVariant(literal)));
  expect(hashes.map((hash) => hashes.indexOf(hash))).toEqual(
    identities.map((each) => identities.indexOf(each)),
  );
});

test("groups give back the bytes that went in, however they are shredded", () => {
  const scalars = PRIMITIVES.slice(1).map(([type]) =>
    type.kind === "decimal" ? { ...type, scale: 2 } : type,
  );
  const object = { kind: "struct", fields: [fieldOf("名前", STRING), fieldOf("id", VARIANT)] };
  const list = { kind: "list", element: fieldOf("element", object) };
  const nested = { kind: "struct", fields: [fieldOf("tags", list), fieldOf("meta", object)] };
  for (const shape of [undefined, ...scalars, object, list, nested]) {
    const { type, convert } = asGroup(shape as never);
    const joined = variantsOfGroups(workspace, type as never, convert(workspace, vector));
    expect(literalsOf(workspace, VARIANT, joined).map(hex)).toEqual([...variants.map(hex), null]);
  }
});

test("a value goes to a typed column only if it has that very type", () => {
  const shape = parseType("struct<n:int8,price:decimal(3,2),tags:list<boolean>>");
  const texts = [
    '{"n":1,"price":-9.99,"tags":[true,0,false]}',
    '{"n":300,"price":10.00,"z":1}',
    '{"price":1.5}',
    "7",
  ];
  const values = texts.map((json) => encodeVariant(parseVariant(json)));
  const { type, convert } = asGroup(shape);
  const groups = literalsOf(
    workspace,
    type,
    convert(workspace, vectorOfLiterals(workspace, VARIANT, values)),
  );
  const shown = (literal) =>
    Array.isArray(literal) ? literal.map(shown) : literal instanceof Uint8Array ? hex(literal) : literal;
  const missing = [null, null];
  expect(groups.map((group) => shown(group.slice(1)))).toEqual([
    [
      null,
      [
        [null, 1n],
        [null, -999n],
        [
          null,
          [
            [null, true],
            ["0c00", null],
            [null, false],
          ],
        ],
      ],
    ],
    ["02010200020c01", [["102c01", null], ["2002e8030000", null], missing]],
    [null, [missing, ["20010f000000", null], missing]],
    ["0c07", null],
  ]);
});

test("a damaged variant has the error or the value that the decoder gives it", () => {
  const group = groupOf();
  const stored = literalsOf(workspace, group, asGroup().convert(workspace, vector)).slice(0, small.length);
  const choices = fc.sample(fc.tuple(fc.nat(1), fc.noBias(fc.nat()), fc.nat(7)), {
    numRuns: stored.length,
    seed: 1,
  });
  const outcomes = stored.map((parts, slot) => {
    const damaged = (parts as Uint8Array[]).map((part) => Buffer.from(part));
    const [part, position, bit] = choices[slot];
    damaged[part][position % damaged[part].length] ^= 1 << bit;
    const byKernels = () => {
      const joined = variantsOfGroups(workspace, group, vectorOfLiterals(workspace, group, [damaged]));
      return literalsOf(workspace, STRING, variantsAsJson(workspace, joined))[0];
    };
    const expected = outcomeOf(() => jsonOf(decodeVariant(unshredder(group)(damaged) as Uint8Array)));
    return [workspace.scratch.scoped(() => outcomeOf(byKernels)), expected];
  });
  expect(outcomes.filter(([found, expected]) => found !== expected)).toEqual([]);
  expect(outcomes.filter(([found]) => found.includes("invalid")).length).toBeGreaterThan(300);
});
