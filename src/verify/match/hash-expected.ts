import { splitRows } from "../../batch/row-range.ts";
import type { Batch } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type Positions, positionRange } from "../../generate/positions.ts";
import type { DataType } from "../../schema/types.ts";
import type { Handler } from "../../threads/handlers.ts";
import type { ThreadContext } from "../../threads/recipe.ts";
import type { ColumnPair } from "../cells/columns.ts";
import { fitted, recaster } from "../cells/conform.ts";
import { addDigests, type Digest, digestBatch, emptyDigest, hashRows } from "../cells/digest.ts";
import { HASH_BYTES } from "../cells/hash.ts";
import { type ExpectedPlan, presentRows, type Slice } from "../expected/expected.ts";
import { type Prediction, predict, predictedType } from "../losses/predict.ts";

export interface HashExpectedSetup {
  rows: ExpectedPlan;
  pairs: ColumnPair[];
  /** The digest of the rows that should appear, or else the bytes of every row's hash or presence. */
  gives: "digest" | "hashes" | "presence";
}

function createPredictor(workspace: Workspace, type: DataType, prediction: Prediction) {
  const hashed = predictedType(type, prediction);
  return recaster(workspace, hashed, type, (value) => {
    const predicted = predict(value, prediction);
    // All values that do not fit hash alike, so any such row would seem to be the one that was predicted.
    return fitted(predicted, hashed) === undefined ? value : predicted;
  });
}

export async function openHandler(
  { workspace, open }: ThreadContext,
  { rows, pairs, gives }: HashExpectedSetup,
): Promise<Handler<Slice, { digest: Digest; bytes: Uint8Array }>> {
  const expected = await open(rows.recipe);
  const names = pairs.map(({ expected }) => expected.name);
  const predictors = pairs.map(
    ({ expected: { type }, prediction }) => prediction && createPredictor(workspace, type, prediction),
  );
  const fields = pairs.map(({ expected }, column) => ({
    ...expected,
    type: (predictors[column] ?? expected).type,
  }));

  function read(segment: number, positions: Positions): Batch {
    const { rowCount, columns } = expected.read(segment, positions, names);
    return {
      rowCount,
      columns: columns.map((vector, column) => predictors[column]?.apply(vector) ?? vector),
    };
  }

  return async (slice) => {
    const { segment } = slice;
    let digest = emptyDigest(fields.length);
    const width = { digest: 0, hashes: HASH_BYTES, presence: 1 }[gives];
    const bytes = new Uint8Array(slice.count * width);
    for (const { start, count } of splitRows(slice, rows.segments[segment]!.batchRows)) {
      workspace.scratch.scoped(() => {
        if (gives === "digest") {
          const present = presentRows(workspace, expected, { ...slice, start, count });
          if (present.count > 0)
            digest = addDigests(digest, digestBatch(workspace, fields, read(segment, present)));
          return;
        }
        const all = positionRange(start, count);
        const address =
          gives === "hashes"
            ? hashRows(workspace, fields, read(segment, all)).hashes
            : expected.presence!(segment, all);
        bytes.set(workspace.viewOf({ address, length: count * width }), (start - slice.start) * width);
      });
    }
    return { digest, bytes };
  };
}
