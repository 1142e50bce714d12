import { ALL_VALID, intersectValidity, type LeafVector } from "../../batch/vector.ts";
import type { PrimitiveType } from "../../schema/types.ts";
import { concatenate } from "../../text/concatenate.ts";
import { canonicalCell, leafCell } from "../../text/leaf-cell.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";

export function template(context: SourceContext, { parts }: ValuesOf<"template">): ValueSource {
  const { workspace } = context;
  const pieces = parts.map((part) =>
    typeof part === "string"
      ? part
      : { type: part.field.type as PrimitiveType, source: context.column(part) },
  );
  return {
    at(positions, outerValidity) {
      let validity = outerValidity;
      const cells = pieces.map((piece) => {
        if (typeof piece === "string") return piece;
        const vector = piece.source.at(positions, ALL_VALID) as LeafVector;
        validity = intersectValidity(workspace, validity, vector.validity, positions.count);
        return leafCell(workspace, vector, (flat) => canonicalCell(workspace, piece.type, flat));
      });
      return { ...concatenate(workspace, cells, positions.count), validity };
    },
  };
}
