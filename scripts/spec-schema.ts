import { toJSONSchema } from "zod/mini";
import { group, type Shape } from "../src/spec/keys.ts";
import { COLUMN_KEYS, SPEC_KEYS, TABLE_KEYS } from "../src/spec/spec-keys.ts";

export function describeKeys(keys: Shape, description: string): object {
  // Draft 7 is the newest that all editors understand.
  return toJSONSchema(group(keys, description), { target: "draft-7", io: "input" });
}

/** The JSON Schema for specs, from the definitions that the validator uses. */
export function specSchema(): object {
  const column = { ...describeKeys(COLUMN_KEYS, "A column, or a field inside one."), $schema: undefined };
  const table = { ...describeKeys(TABLE_KEYS, "One of several tables."), $schema: undefined };
  return {
    ...describeKeys(SPEC_KEYS, "A dataset for lakeproof to generate."),
    title: "lakeproof spec",
    oneOf: [{ required: ["columns"] }, { required: ["tables"] }],
    // Editors that know these two stop marking comments and trailing commas as errors.
    allowComments: true,
    allowTrailingCommas: true,
    definitions: { column, table: { ...table, required: ["name", "columns"] } },
  };
}
