import type { Span } from "../batch/arena.ts";
import type { Workspace } from "../batch/workspace.ts";

// Confluent's framing of an Avro datum: a zero, and then the schema's id in the registry, big-endian.
const MAGIC = 0;
export const FRAMING_BYTES = 5;

export function framingOf(schemaId: number): Uint8Array {
  const framing = Buffer.alloc(FRAMING_BYTES, MAGIC);
  framing.writeUint32BE(schemaId, 1);
  return framing;
}

/** `undefined` for a message that is not framed. */
export function schemaIdOf({ view }: Workspace, { address, length }: Span): number | undefined {
  return length >= FRAMING_BYTES && view.getUint8(address) === MAGIC
    ? view.getUint32(address + 1)
    : undefined;
}
