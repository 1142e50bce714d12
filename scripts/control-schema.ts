import { CONTROL_KEYS, DESC, FIELD_KEYS, FIELD_SUMMARIES, type FieldType } from "../src/spec/control/keys.ts";
import { group } from "../src/spec/keys.ts";
import { describeKeys } from "./spec-schema.ts";

/** The JSON Schema for control files, from the definitions that the validator uses. */
export function controlSchema(): object {
  const types = Object.keys(FIELD_KEYS) as FieldType[];
  const groups = Object.fromEntries(
    types.map((type) => [type, group(FIELD_KEYS[type], FIELD_SUMMARIES[type])]),
  );
  const field = {
    ...describeKeys({ ...groups, ...DESC }, "A field: its type, and under that its keys."),
    $schema: undefined,
    oneOf: types.map((type) => ({ required: [type] })),
  };
  return {
    ...describeKeys(CONTROL_KEYS, "Delimited records for lakeproof to generate."),
    title: "lakeproof control file",
    required: ["fields"],
    allowComments: true,
    allowTrailingCommas: true,
    definitions: { field },
  };
}
