import { concatenate } from "../../batch/concatenate.ts";
import { ALL_VALID, intersectValidity, type LeafVector } from "../../batch/vector.ts";
import type { PrimitiveType } from "../../schema/types.ts";
import { toText } from "../../text/to-text.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";

export function template(context: SourceContext, { parts }: ValuesOf<"template">): ValueSource {
  const { workspace } = context;
  const pieces = parts.map((part) =>
    typeof part === "string"
      ? Buffer.from(part)
      : { type: part.field.type as PrimitiveType, source: context.column(part) },
  );
  return {
    at(positions, outerValidity) {
      let validity = outerValidity;
      const texts = pieces.map((piece) => {
        if (piece instanceof Uint8Array) return piece;
        const vector = piece.source.at(positions, ALL_VALID) as LeafVector;
        validity = intersectValidity(workspace, validity, vector.validity, positions.count);
        return toText(workspace, piece.type, vector);
      });
      return { ...concatenate(workspace, texts, positions.count), validity };
    },
  };
}
