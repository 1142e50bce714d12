import { LakeproofError } from "../base/error.ts";
import type { Address } from "../batch/arena.ts";
import { checkUtf8 } from "../batch/expand.ts";
import { variantsOfJson } from "../batch/variants.ts";
import type { FlatVector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { parseLiteral } from "../schema/literal.ts";
import { bytesOfPieces, type Pieces, pieceAt, valueError } from "./parse-pieces.ts";

const VARIANT = { kind: "variant" } as const;

/** Each piece is a whole JSON value, with its quotes if it is a string. */
export function parseVariants(
  workspace: Workspace,
  path: string,
  pieces: Pieces,
  validity: Address,
): FlatVector {
  const texts = bytesOfPieces(workspace, pieces, validity);
  checkUtf8(workspace, texts);
  return variantsOfJson(workspace, texts, (json, slot) => {
    try {
      return parseLiteral(VARIANT, json) as Uint8Array;
    } catch (error) {
      if (!(error instanceof LakeproofError)) throw error;
      throw valueError(pieceAt(workspace, pieces, slot).address, path, `: ${error.message}`);
    }
  });
}
