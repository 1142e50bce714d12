import { readFileSync } from "node:fs";
import { generate } from "../../src/index.ts";
import type { Literal } from "../../src/schema/types.ts";
import { loadDataset, type Spec } from "../../src/spec/load.ts";
import { expectedColumns } from "../support/expected-rows.ts";
import { hardValuesOf, PRIMITIVE_TYPES } from "../support/hard-values.ts";
import { withFolder } from "../support/paths.ts";

export const CODECS = ["none", "deflate", "snappy", "zstd"] as const;
const SYNC = Buffer.from("0123456789abcdef");

/** Every type with its hard values, and names that Avro does not allow. */
export const EVERY_TYPE: Spec = {
  name: "every type",
  numRows: 60,
  columns: [
    ...PRIMITIVE_TYPES.map((type) => ({ name: type, type, fixedValues: hardValuesOf(type), nullRatio: 0.2 })),
    ...["a b", "a_x20b", "1st", "größe😀", "a.b"].map((name) => ({ name, type: "int64" })),
    { name: "lists", type: "list<list<decimal(9,2)>>", nullRatio: 0.2 },
    { name: "maps", type: "map<string,map<int32,uuid>>", nullRatio: 0.2 },
    { name: "structs", type: 'struct<"x y":uint64,inner:struct<z:list<string>>>', nullRatio: 0.3 },
  ],
};

export function withOptions(
  spec: Spec,
  avro: { compression?: string; blockSize?: number; icebergTimestamps?: boolean },
): Spec {
  return { ...spec, writerOptions: { avro } } as Spec;
}

export function avroBytesOf(spec: Spec, threads = 1): Promise<Buffer> {
  return withFolder(async (output) => {
    const { files } = await generate(spec, { output, format: "avro", threads });
    return readFileSync(files[0]!.path);
  });
}

export async function expectedOf(spec: Spec) {
  const table = (await loadDataset(spec)).tables[0]!;
  const columns: Literal[][] = expectedColumns(table);
  return { fields: table.columns.map(({ field }) => field), rowCount: table.rowCount, columns };
}

export function long(value: number | bigint): Buffer {
  const bytes: number[] = [];
  let rest = BigInt.asUintN(64, (BigInt(value) << 1n) ^ (BigInt(value) >> 63n));
  for (; rest >= 0x80n; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return Buffer.from([...bytes, Number(rest)]);
}

export function sized(content: string | Uint8Array): Buffer {
  return Buffer.concat([long(Buffer.byteLength(content)), Buffer.from(content)]);
}

/** A container file made byte by byte. Each block is a list of datums. */
export function containerOf(schema: unknown, blocks: Uint8Array[][], codec = "null"): Buffer {
  const metadata = ["avro.schema", JSON.stringify(schema), "avro.codec", codec].map(sized);
  const body = blocks.flatMap((datums) => [long(datums.length), sized(Buffer.concat(datums)), SYNC]);
  return Buffer.concat([Buffer.from("Obj\x01"), long(2), ...metadata, long(0), SYNC, ...body]);
}

export function record(name: string, fields: Record<string, unknown>) {
  return { type: "record", name, fields: Object.entries(fields).map(([name, type]) => ({ name, type })) };
}
