import { randomBytes } from "node:crypto";
import { vectorOfLiterals } from "../../../batch/literals.ts";
import { spanOf } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { loadCompressors } from "../../../codecs/compressor.ts";
import { SYNC_BYTES } from "../../../formats/avro/container.ts";
import { encodeDatums } from "../../../formats/avro/write/datums.ts";
import { blockOf, type Container, headerOf } from "../../../formats/avro/write/framing.ts";
import { avroSchemaOf } from "../../../formats/avro/write/schema.ts";
import type { Field, Literal } from "../../../schema/types.ts";

const RECORDS_PER_BLOCK = 256;

/** By the names of the fields. One that is left out is null. */
export type RecordValues = Record<string, Literal>;

/** Each record in Avro's binary encoding. Many at once take little longer than one. */
export function encodeRecords(workspace: Workspace, fields: Field[], records: RecordValues[]): Uint8Array[] {
  return workspace.scratch.scoped(() => {
    const columns = fields.map(({ name, type }) => {
      const literals = records.map((values) => values[name] ?? null);
      return vectorOfLiterals(workspace, type, literals);
    });
    const datums = encodeDatums(workspace, fields, { rowCount: records.length, columns });
    return records.map((_, index) => workspace.copyOut(spanOf(workspace, datums, index, 1)));
  });
}

export function encodeRecord(workspace: Workspace, fields: Field[], values: RecordValues): Uint8Array {
  return encodeRecords(workspace, fields, [values])[0]!;
}

/**
 * An Avro file that grows, with the one codec that every Avro reader has. Each snapshot's manifest list repeats
 * the one before it, so full blocks are compressed only once.
 */
export async function createRecordFile(workspace: Workspace, recordName: string, fields: Field[]) {
  const schema = JSON.stringify(avroSchemaOf(recordName, fields, { icebergTimestamps: true }));
  const container: Container = { schema, codec: "deflate", sync: randomBytes(SYNC_BYTES) };
  const compress = (await loadCompressors(workspace, container.codec))();
  const blocks: Uint8Array[] = [];
  const pending: Uint8Array[] = [];

  function encodeBlock(records: Uint8Array[]): Uint8Array {
    return workspace.output.scoped(() => {
      const content = workspace.copyIn(Buffer.concat(records), workspace.output);
      const spans = blockOf(workspace, container, compress, records.length, [content]);
      return Buffer.concat(spans.map((span) => workspace.viewOf(span)));
    });
  }

  return {
    /** The record is in Avro's binary encoding. */
    add(record: Uint8Array): void {
      if (pending.push(record) === RECORDS_PER_BLOCK) blocks.push(encodeBlock(pending.splice(0)));
    },
    /** The whole file as it stands. */
    bytes(metadata: Record<string, string>): Uint8Array {
      const header = headerOf(workspace, { ...container, metadata });
      return Buffer.concat([header, ...blocks, ...(pending.length > 0 ? [encodeBlock(pending)] : [])]);
    },
  };
}
