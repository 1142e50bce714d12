import type { Field as ArrowField, DataType as ArrowType } from "@uwdata/flechette";
import { Type } from "@uwdata/flechette/src/constants.js";
import * as arrow from "@uwdata/flechette/src/data-types.js";
import type { ParquetForm } from "../../../schema/parquet-options.ts";
import type { Field } from "../../../schema/types.ts";
import { EXTENSION_NAME_KEY } from "../../arrow/conventions.ts";
import { schemaMessage } from "../../arrow/write/messages.ts";
import { arrowFieldOf } from "../../arrow/write/schema.ts";

type Form = Exclude<ParquetForm<"arrowSchema">, "none">;

/** Arrow's other types for the same values. */
function typeInForm(type: ArrowType, form: Form, nextId: () => number): ArrowType {
  if (form === "dictionary") {
    // Indexes would be as wide as these values, and a reader that refuses them would refuse every file with such a key.
    const isInt32 = type.typeId === Type.Int && type.bitWidth === 32 && type.signed;
    const isIndexed =
      !("children" in type) && type.typeId !== Type.Null && type.typeId !== Type.Bool && !isInt32;
    return isIndexed ? arrow.dictionary(type, arrow.int32(), false, nextId()) : type;
  }
  if (form === "plain") return type;
  if (type.typeId === Type.Utf8) return form === "large" ? arrow.largeUtf8() : { typeId: Type.Utf8View };
  if (type.typeId === Type.Binary)
    return form === "large" ? arrow.largeBinary() : { typeId: Type.BinaryView };
  return type.typeId === Type.List && form === "large" ? arrow.largeList(type.children[0]) : type;
}

/** The value of `ARROW:schema`, from which Arrow's readers take their types: an IPC message in Base64. */
export function encodeArrowSchema(fields: Field[], form: Form): string {
  let dictionaryCount = 0;
  function inForm(field: ArrowField): ArrowField {
    // An extension type prescribes its storage.
    if (field.metadata?.has(EXTENSION_NAME_KEY)) return field;
    const { type } = field;
    const inner = "children" in type ? ({ ...type, children: type.children.map(inForm) } as ArrowType) : type;
    return { ...field, type: typeInForm(inner, form, () => dictionaryCount++) };
  }
  return Buffer.from(schemaMessage({ fields: fields.map(arrowFieldOf).map(inForm) })).toString("base64");
}
