import { batches, type ColumnSpec } from "../../src/index.ts";
import { typeName } from "../../src/schema/type-syntax.ts";
import { decodeVariant } from "../../src/schema/variant/decode.ts";
import { isScalar, type Variant } from "../../src/schema/variant/value.ts";
import { type Exact, exactOf } from "../support/exact-values.ts";

function described(variant: Variant): unknown {
  if (Array.isArray(variant)) return variant.map(described);
  if (!isScalar(variant))
    return Object.fromEntries(Array.from(variant, ([key, member]) => [key, described(member)]));
  return `${typeName(variant.type)} ${exactOf(variant.literal)}`;
}

/** A scanned variant with the type and the exact value of each scalar, as ReadVariants.java gives them too. */
export function describeVariant(hex: Exact): unknown {
  return hex === null ? null : described(decodeVariant(Buffer.from(hex as string, "hex")));
}

export const EVENT_FIELDS: ColumnSpec[] = [
  { name: "n", type: "int32", nullRatio: 0.1 },
  { name: "price", type: "decimal(9,2)" },
  { name: "at", type: "timestamptz(us)" },
  { name: "tags", type: "list<string>" },
  { name: "user", type: "struct<id:uuid,score:double>" },
];

/** Plain, shredded, partly shredded, and shredded as what few of the values are. */
export function variantColumns(keys: Partial<ColumnSpec> = {}): ColumnSpec[] {
  const any = { type: "variant", ...keys };
  const events = { ...any, fields: EVENT_FIELDS, irregular: 0.3 };
  return [
    { name: "id", type: "int64", repetition: "REQUIRED", sequence: {} },
    { name: "plain", ...any },
    { name: "whole", ...events, shred: true },
    { name: "part", ...events, shred: "struct<price:decimal(9,2),tags:list<variant>,user:struct<id:uuid>>" },
    { name: "text", ...any, repetition: "REQUIRED", shred: "string" },
  ];
}

/** The bytes of a required variant column with these keys. */
export async function generatedVariants(keys: Partial<ColumnSpec>, numRows: number): Promise<Uint8Array[]> {
  const column = { name: "v", type: "variant", repetition: "REQUIRED", ...keys } as const;
  const variants: Uint8Array[] = [];
  for await (const { rowCount, columns } of batches({ name: "t", numRows, columns: [column] })) {
    const { data, offsets } = columns[0];
    for (let row = 0; row < rowCount; row++) variants.push(data.subarray(offsets[row], offsets[row + 1]));
  }
  return variants;
}

export function outcomeOf(read: () => string): string {
  try {
    return read();
  } catch (error) {
    return `${error}`;
  }
}
