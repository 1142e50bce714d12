import type { ParquetColumnOptions } from "../schema/parquet-options.ts";
import { walkFields } from "../schema/traverse.ts";
import { parseType, typeName } from "../schema/type-syntax.ts";
import type { DataType, Field } from "../schema/types.ts";
import { typeIdOf } from "../schema/variant/value.ts";
import type { Place } from "./problems.ts";

/** Each level takes up to three of Parquet's. */
const MOST_SHREDDED_DEPTH = 16;

function isHeld(type: DataType): boolean {
  if (type.kind === "struct") return type.fields.length > 0;
  return type.kind === "list" || type.kind === "variant" || (type.kind !== "map" && typeIdOf(type) >= 0);
}

/** Whether a variant has a kind of value for the type and all inside it. Reports where it has none. */
export function checkHeld(field: Field, place: Place): boolean {
  const misfit = [...walkFields([field])].find((each) => !isHeld(each.field.type));
  if (misfit) {
    place.report(
      `A variant cannot hold ${typeName(misfit.field.type)}. Use boolean, a signed integer, float, double, decimal, string, binary, uuid, date, time(us), a timestamp in us or ns, list, struct or variant.`,
    );
  }
  return !misfit;
}

/** What "shred" asks of Parquet. `true` stands for the variant's fields. */
export function readShredding(
  shred: boolean | string,
  fields: Field[],
  place: Place,
): ParquetColumnOptions | undefined {
  if (shred === false) return {};
  if (shred === true && fields.length === 0)
    return place.report(
      '"shred" needs "fields" to be true. Add those, or give a type such as "struct<id:int64>".',
    );
  const type = shred === true ? ({ kind: "struct", fields } as const) : place.attempt(() => parseType(shred));
  if (!type) return undefined;
  const shape = { name: "", type, nullable: true };
  const inner = [...walkFields([shape])];
  if (inner.some(({ path }) => path.length > MOST_SHREDDED_DEPTH))
    return place.report(`A variant is shredded at most ${MOST_SHREDDED_DEPTH} levels deep. Shred fewer.`);
  if (inner.some(({ field }) => field.type.kind === "null"))
    return place.report("null cannot be shredded. Give another type.");
  if (shred === true) return { shredding: type };
  return checkHeld(shape, place) ? { shredding: type } : undefined;
}
