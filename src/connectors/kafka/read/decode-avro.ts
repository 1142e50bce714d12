import { LakeproofError } from "../../../base/error.ts";
import type { Arena } from "../../../batch/arena.ts";
import { createResolver } from "../../../batch/resolve.ts";
import type { Batch } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { DatumDecoder, type Run } from "../../../formats/avro/read/decoder.ts";
import { storedFieldsOf } from "../../../formats/avro/read/schema.ts";
import { unrollRecursion } from "../../../formats/avro/read/unroll.ts";
import { resolveSchema } from "../../../schema/resolve.ts";
import type { Field } from "../../../schema/types.ts";
import { pieceAt } from "../../../text/parse-pieces.ts";
import { FRAMING_BYTES, schemaIdOf } from "../framing.ts";
import { messageError, type Values } from "./values.ts";

/** Messages that follow each other and share a schema. */
interface Stretch {
  schemaId: number;
  firstSlot: number;
  runs: Run[];
}

type Decode = (runs: Run[]) => Generator<Batch>;

export function stretchesOf(workspace: Workspace, values: Values): Stretch[] {
  const stretches: Stretch[] = [];
  for (let slot = 0; slot < values.pieces.count; slot++) {
    const value = pieceAt(workspace, values.pieces, slot);
    const schemaId = schemaIdOf(workspace.bytes, value.address, value.length);
    if (schemaId === undefined) {
      throw messageError(
        values,
        slot,
        "It is not Avro in Confluent's framing. A topic is read in one format.",
      );
    }
    if (stretches.at(-1)?.schemaId !== schemaId) stretches.push({ schemaId, firstSlot: slot, runs: [] });
    const datum = {
      address: value.address + FRAMING_BYTES,
      length: value.length - FRAMING_BYTES,
      rowCount: 1,
    };
    stretches.at(-1)!.runs.push(datum);
  }
  return stretches;
}

/**
 * Decodes each message under its own schema, and gives it the wanted columns by name.
 * `wanted` has no ids. What lasts from batch to batch lies in `arena`.
 */
export function createAvroDecoder(
  workspace: Workspace,
  wanted: Field[],
  schemaOf: (id: number) => Promise<string>,
  arena: Arena,
): (values: Values) => AsyncGenerator<Batch> {
  const decoders = new Map<number, Decode>();

  function plan(schema: string): Decode {
    const stored = unrollRecursion(storedFieldsOf(schema), wanted);
    const fields = stored.map(({ field }) => field);
    const resolution = resolveSchema(fields, wanted);
    const resolve = workspace.constants.divertTo(arena, () => createResolver(workspace, resolution));
    const decoder = new DatumDecoder(workspace, stored, resolution.projection, arena);
    return function* (runs) {
      for (const batch of decoder.decode(runs)) yield resolve(batch);
    };
  }

  return async function* (values) {
    for (const { schemaId, firstSlot, runs } of stretchesOf(workspace, values)) {
      try {
        if (!decoders.has(schemaId)) decoders.set(schemaId, plan(await schemaOf(schemaId)));
        yield* decoders.get(schemaId)!(runs);
      } catch (error) {
        if (!(error instanceof LakeproofError)) throw error;
        const [first, last] = [firstSlot, firstSlot + runs.length - 1].map(values.offsetOf);
        throw new LakeproofError(
          `The messages from offset ${first} to ${last}, of schema ${schemaId}: ${error.message}`,
          { cause: error },
        );
      }
    }
  };
}
