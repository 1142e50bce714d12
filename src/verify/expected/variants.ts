import {
  hasVariants,
  replaceVariants,
  type VariantForm,
  variantsAsJson,
  variantsOfJson,
} from "../../batch/variants.ts";
import type { Field } from "../../schema/types.ts";
import { encodeVariant } from "../../schema/variant/encode.ts";
import { parseVariant } from "../../schema/variant/parse.ts";
import type { FormatName } from "../../schema/writer-options.ts";
import { type Recipe, recipeOf, type ThreadContext } from "../../threads/recipe.ts";
import type { Expected, ExpectedPlan } from "./expected.ts";

/** Those that keep the least come first. */
const JSON_FORMATS: FormatName[] = ["jsonl", "csv", "orc", "arrow"];

export function holdsVariantsAsJson(format: FormatName): boolean {
  return JSON_FORMATS.includes(format);
}

/** The rows after they have been in these formats, of which some have only JSON text for a variant. */
export function withVariantsAsHeld(rows: ExpectedPlan, ...formats: (FormatName | undefined)[]): ExpectedPlan {
  const format = JSON_FORMATS.find((each) => formats.includes(each));
  const { fields, recipe: inner } = rows;
  if (!format || !hasVariants(fields)) return rows;
  return { ...rows, recipe: recipeOf("expectedJsonVariants", { inner, fields, format }) };
}

const VARIANT = { kind: "variant" } as const;

/** Within a larger JSON document, a variant's null looks like a missing value. */
function throughJson(isEmbedded: boolean): VariantForm {
  return {
    type: VARIANT,
    convert(workspace, variants) {
      const texts = variantsAsJson(workspace, variants);
      const { offsets, data, length } = texts;
      const validity = isEmbedded ? workspace.scratch.allocate(length) : texts.validity;
      if (isEmbedded) workspace.kernels.markJsonValues(offsets, data, length, validity);
      return variantsOfJson(workspace, { ...texts, validity }, (json) => encodeVariant(parseVariant(json)));
    },
  };
}

export async function openJsonVariants(
  { workspace, open }: ThreadContext,
  { inner, fields, format }: { inner: Recipe<Expected>; fields: Field[]; format: FormatName },
): Promise<Expected> {
  const expected = await open(inner);
  const converters = new Map(
    fields.map((column) => {
      const formOf = (variant: Field) =>
        throughJson(format === "jsonl" || (format === "csv" && variant !== column));
      return [column.name, replaceVariants(workspace, column, formOf).apply];
    }),
  );
  return {
    ...expected,
    read(segment, rows, names) {
      const { rowCount, columns } = expected.read(segment, rows, names);
      return { rowCount, columns: columns.map((vector, index) => converters.get(names[index]!)!(vector)) };
    },
  };
}
