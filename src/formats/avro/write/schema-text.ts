import type { ConnectSchema, Field } from "../../../schema/types.ts";
import { bindFields } from "./bindings.ts";
import { type AvroForm, avroSchemaOf } from "./schema.ts";

/** The schema under which a table's rows are written: the user's own, which they must fit, or else one made for them. */
export function schemaTextOf(name: string, fields: Field[], form: AvroForm, connect?: ConnectSchema): string {
  const { schema } = form;
  if (!schema) return JSON.stringify(avroSchemaOf(name, fields, form, connect));
  bindFields(fields, { ...form, schema });
  return schema;
}
