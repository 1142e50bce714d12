import { canHold as orcCanHold } from "../../formats/orc/limits.ts";
import { walkFields } from "../../schema/traverse.ts";
import type { CanHold } from "../../spec/edges/omit.ts";
import { historyOf } from "../../spec/iceberg/snapshots.ts";
import { survivesWidening } from "../../spec/iceberg/types.ts";

/** A value must fit every type that its field ever has, and every format of the table's data files. */
export const canHold: CanHold = (type, literal, { table, fieldId }) => {
  if (type.kind !== "date" && type.kind !== "timestamp") return true;
  const { schemas, appends } = historyOf(table);
  if (appends.some(({ format }) => format === "orc") && !orcCanHold(type, literal)) return false;
  return [...walkFields(schemas.flat())].every(
    ({ field }) => field.id !== fieldId || survivesWidening(type, field.type, literal),
  );
};
