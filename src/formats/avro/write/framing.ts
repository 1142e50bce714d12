import { crc32 } from "node:zlib";
import { type Span, totalLength } from "../../../batch/arena.ts";
import { vectorOfLiterals } from "../../../batch/literals.ts";
import { spanOf } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Compressor } from "../../../codecs/compressor.ts";
import type { Field } from "../../../schema/types.ts";
import {
  type AvroCodec,
  CHECKSUM_BYTES,
  CODEC_KEY,
  CODEC_NAMES,
  LONGEST_VARINT,
  MAGIC,
  SCHEMA_KEY,
} from "../container.ts";
import { encodeDatums } from "./datums.ts";

export interface Container {
  /** The schema's JSON. */
  schema: string;
  codec: AvroCodec;
  sync: Uint8Array;
  /** Further entries of the header. */
  metadata?: Record<string, string>;
}

const TEXT: Field = { name: "text", type: { kind: "string" }, nullable: false };
const METADATA: Field = { name: "meta", type: { kind: "map", key: TEXT, value: TEXT }, nullable: false };

export function headerOf(workspace: Workspace, container: Container): Uint8Array {
  const { schema, codec, sync } = container;
  const entries = [
    [SCHEMA_KEY, schema],
    [CODEC_KEY, CODEC_NAMES[codec]],
    ...Object.entries(container.metadata ?? {}),
  ];
  return workspace.scratch.scoped(() => {
    const columns = [vectorOfLiterals(workspace, METADATA.type, [entries])];
    const metadata = spanOf(workspace, encodeDatums(workspace, [METADATA], { rowCount: 1, columns }));
    return Buffer.concat([MAGIC, workspace.viewOf(metadata), sync]);
  });
}

function checksumOf(workspace: Workspace, parts: Span[]): Span {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUint32BE(parts.reduce((sum, part) => crc32(workspace.viewOf(part), sum), 0));
  return workspace.copyIn(checksum, workspace.output);
}

/** A block of `rowCount` datums, which come in parts. It lies in the output arena. */
export function blockOf(
  workspace: Workspace,
  { codec, sync }: Container,
  compress: Compressor,
  rowCount: number,
  parts: Span[],
): Span[] {
  const { kernels, output } = workspace;
  const body = compress(parts);
  if (codec === "snappy") body.push(checksumOf(workspace, parts));
  const head = output.fill(2 * LONGEST_VARINT, (out) => {
    const countBytes = kernels.writeAvroLong(rowCount, out);
    return countBytes + kernels.writeAvroLong(totalLength(body), out + countBytes);
  });
  return [head, ...body, workspace.copyIn(sync, output)];
}
