import { randomBytes } from "node:crypto";
import { vectorOfLiterals } from "../../batch/literals.ts";
import { spanOf } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { loadCompressors } from "../../codecs/compressor.ts";
import { SYNC_BYTES } from "../../formats/avro/container.ts";
import { encodeDatums } from "../../formats/avro/write/datums.ts";
import { blockOf, type Container, headerOf } from "../../formats/avro/write/framing.ts";
import { avroSchemaOf } from "../../formats/avro/write/schema.ts";
import type { Field, Literal } from "../../schema/types.ts";

const RECORDS_PER_BLOCK = 256;

export interface RecordFile {
  recordName: string;
  fields: Field[];
  metadata: Record<string, string>;
  /** Each in Avro's binary encoding. */
  records: Uint8Array[];
}

/** `values` are by the names of the fields. One that is left out is null. */
export function encodeRecord(
  workspace: Workspace,
  fields: Field[],
  values: Record<string, Literal>,
): Uint8Array {
  return workspace.scratch.scoped(() => {
    const columns = fields.map(({ name, type }) => vectorOfLiterals(workspace, type, [values[name] ?? null]));
    return workspace.copyOut(spanOf(workspace, encodeDatums(workspace, fields, { rowCount: 1, columns })));
  });
}

/** A whole Avro file, with the one codec that every Avro reader has. */
export async function avroFileOf(workspace: Workspace, file: RecordFile): Promise<Uint8Array> {
  const { recordName, fields, metadata, records } = file;
  const schema = JSON.stringify(avroSchemaOf(recordName, fields, true));
  const container: Container = { schema, codec: "deflate", sync: randomBytes(SYNC_BYTES), metadata };
  const compress = (await loadCompressors(workspace, container.codec))();
  const pieces = [headerOf(workspace, container)];
  for (let start = 0; start < records.length; start += RECORDS_PER_BLOCK) {
    const block = records.slice(start, start + RECORDS_PER_BLOCK);
    workspace.scratch.scoped(() => {
      const spans = blockOf(workspace, container, compress, block.length, [
        workspace.copyIn(Buffer.concat(block)),
      ]);
      pieces.push(...spans.map((span) => workspace.copyOut(span)));
    });
    workspace.output.reset();
  }
  return Buffer.concat(pieces);
}
