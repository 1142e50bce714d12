import { stripComments } from "jsonc-parser";
import type { ConnectAttributes } from "../../formats/avro/connect-names.ts";
import { type StoredField, storedFieldsOf } from "../../formats/avro/read/schema.ts";
import { bindFields } from "../../formats/avro/write/bindings.ts";
import { unlessRefused } from "../../schema/obstacles.ts";
import { addUnfollowed, type DraftField, type DraftTable, enumOf, MOST_ALTERNATIVES } from "../draft.ts";
import { makeGenerable } from "../nearest.ts";
import { boundVariableDecimal, connectMeaning, VARIABLE_SCALE_DECIMAL } from "./connect-names.ts";
import { columnsOf, cutField, deepestColumns, entriesField, structField } from "./recursion.ts";

const STRING_OR_BLANK = /("(?:\\.|[^"\\])*")|\s+/g;
const DURATION_BYTES = 12;

function leafField({ field: { meaning, ...field } }: StoredField, leaf: ConnectAttributes): DraftField {
  if (meaning) return { ...field, type: meaning };
  // A duration is three counts of 32 bits, which any twelve bytes are.
  if (field.type.kind === "interval") return { ...field, type: { kind: "fixed", length: DURATION_BYTES } };
  const isPlain = ["int", "string", "binary"].includes(field.type.kind);
  return { ...field, ...(isPlain && connectMeaning(leaf)) };
}

/** Gives exactly one branch a value in each row, each as often. One that is always null is never chosen. */
function unionField(name: string, nullable: boolean, branches: DraftField[]): DraftField | undefined {
  const open = branches.filter(({ values }) => values?.nullRatio !== 1);
  if (open.length === 0) return cutField(name, nullable);
  const unused = open.splice(MOST_ALTERNATIVES);
  for (const [index, branch] of open.entries()) {
    const nullRatio = Number((1 - 1 / (open.length - index)).toFixed(3));
    const onlyWithout = index === 0 ? undefined : open.slice(0, index).map((earlier) => earlier.name);
    branch.values = { ...branch.values, nullRatio, onlyWithout };
  }
  const union = structField(
    name,
    nullable,
    branches.filter((branch) => !unused.includes(branch)),
  )!;
  if (unused.length > 0)
    addUnfollowed(union, `Only the first ${MOST_ALTERNATIVES} branches of its union get values.`);
  return union;
}

function fieldsOfAvsc(text: string): DraftField[] {
  const hasVariableDecimals = text.includes(VARIABLE_SCALE_DECIMAL);

  function fieldOf(stored: StoredField, repeats: number, isBranch = false): DraftField | undefined {
    const { field, storage, children } = stored;
    const { name, type, nullable } = field;
    if (storage.kind === "recursion") {
      const takesNull = isBranch || stored.nullBranch !== undefined;
      if (repeats === 0) return cutField(name, takesNull);
      return structField(
        name,
        takesNull,
        storage.members().map((member) => fieldOf(member, repeats - 1)),
      );
    }
    if (storage.kind === "enum") return { ...field, ...enumOf(storage.symbols) };
    if (storage.kind === "leaf") return leafField(stored, storage.leaf as ConnectAttributes);
    const inner = children.map((child) => fieldOf(child, repeats, storage.kind === "union"));
    if (type.kind === "list") return entriesField(name, nullable, inner[0]);
    if (type.kind === "map") return entriesField(name, nullable, inner[0] && inner[1], inner[0]);
    if (type.kind !== "struct") return { ...field };
    if (storage.kind === "union") return unionField(name, nullable, inner as DraftField[]);
    // Set here, so that a branch keeps its ties beside it.
    if (inner.length === 0) return { name, nullable, type: { kind: "json" }, values: { set: ["{}"] } };
    if (hasVariableDecimals) boundVariableDecimal(inner);
    return structField(name, nullable, inner);
  }

  const stored = storedFieldsOf(text);
  return deepestColumns((repeats) => columnsOf(stored.map((column) => fieldOf(column, repeats))));
}

/** The table of an Avro schema, which may have comments, as Java's parser allows. */
export function tableOfAvsc(text: string): Omit<DraftTable, "name"> {
  const plain = stripComments(text, " ");
  const columns = fieldsOfAvsc(plain);
  makeGenerable(columns);
  const schema = plain.replace(STRING_OR_BLANK, "$1");
  return unlessRefused<Omit<DraftTable, "name">>(
    () => bindFields(columns, { schema }) && { columns, avroSchema: schema },
    (obstacle) => ({
      columns,
      unfollowed: [`Avro is written under another schema. ${obstacle.split(". ")[0]}.`],
    }),
  );
}
