import { VariantGroupLayout, VariantSourceLayout } from "#kernels/variant";
import { fillSlots } from "../../batch/fill-slots.ts";
import { vectorOfLiterals } from "../../batch/literals.ts";
import { type GroupPlan, partOf, planOfTyped } from "../../batch/variant-parts.ts";
import type { Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { type DataType, STRING } from "../../schema/types.ts";
import { PRIMITIVES, tooDeep, typeIdOf } from "../../schema/variant/value.ts";
import { kindNameOf } from "../../spec/values/variants.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";

// These and their order decide a seed's values.
const KEYS = "id name type value count tags items meta created price active note größe 名前".split(" ");
const LETTERS = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 _-éß中😀"];

function planOf(workspace: Workspace, type: DataType, vector: Vector): GroupPlan {
  return type.kind === "variant"
    ? { value: partOf(workspace, vector) }
    : planOfTyped(workspace, type, vector, planOf);
}

export function variants(
  context: SourceContext,
  { kinds, fields, irregular }: ValuesOf<"variants">,
): ValueSource {
  const { workspace } = context;
  const { constants } = workspace;
  const stream = context.stream("values");
  const sources = fields.map(context.column);
  const objectType: DataType = { kind: "struct", fields: fields.map(({ field }) => field) };
  const keys = vectorOfLiterals(workspace, STRING, KEYS, constants);
  const letters = vectorOfLiterals(workspace, STRING, LETTERS, constants);
  // Each of the format's type ids is as likely as any other.
  const typeIds = PRIMITIVES.flatMap(([type]) => (kinds.includes(kindNameOf(type)) ? typeIdOf(type) : []));
  let furtherName = "extra";
  while (fields.some(({ field }) => field.name === furtherName)) furtherName += "_";
  const furtherKey = workspace.copyIn(Buffer.from(furtherName), constants);
  const settings = {
    typeIds: workspace.copyIn(Uint8Array.from(typeIds), constants).address,
    typeCount: typeIds.length,
    hasObjects: Number(kinds.includes("object")),
    hasArrays: Number(kinds.includes("array")),
    keyCount: KEYS.length,
    letterCount: LETTERS.length,
    furtherKey: furtherKey.address,
    furtherKeyLength: furtherKey.length,
    irregular,
  };

  return {
    at(positions, validity) {
      const { count } = positions;
      const seeds = stream.bits64(positions);
      const vectors = sources.map((source) => source.at(positions, validity));
      const objects: Vector = { kind: "struct", length: count, validity, fields: vectors };
      const plan = workspace.copyInStructs(VariantGroupLayout, [planOf(workspace, objectType, objects)]);
      const source = workspace.copyInStructs(VariantSourceLayout, [
        {
          ...settings,
          keys: partOf(workspace, keys),
          letters: partOf(workspace, letters),
          fields: fields.length > 0 ? plan.address : 0,
        },
      ]);
      return fillSlots(workspace, objects, {
        append: (...output) =>
          workspace.kernels.generateVariants(source.address, seeds, validity, count, ...output),
        bytesOf() {
          throw tooDeep();
        },
      });
    },
  };
}
