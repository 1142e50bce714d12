import { childrenOf, withChildren } from "../../../schema/traverse.ts";
import { type Field, isNested, isText } from "../../../schema/types.ts";
import type { StoredField } from "./schema.ts";

// A recursive type has no columns of its own, but it can be read to the depth of those that are expected. Where they
// end, it is a struct without fields, which tells only whether there is more.

function holdsRecursion({ storage, children }: StoredField): boolean {
  return storage.kind === "recursion" || children.some(holdsRecursion);
}

function asRecord(stored: StoredField, members: StoredField[]): StoredField {
  const { obstacle: _, ...field } = stored.field;
  const type = { kind: "struct", fields: members.map((member) => member.field) } as const;
  return { ...stored, field: { ...field, type }, storage: { kind: "record" }, children: members };
}

function unrollField(given: StoredField, expected: Field | undefined): StoredField {
  if (!holdsRecursion(given) || expected?.obstacle) return given;
  const stored = given.storage.kind === "recursion" ? asRecord(given, given.storage.members()) : given;
  const { field } = stored;
  const inner = expected?.type.kind === field.type.kind ? childrenOf(expected.type) : [];
  if (field.type.kind === "struct" && inner.length === 0) {
    const endsHere = !expected || isText(expected.type) || expected.type.kind === "struct";
    return endsHere ? { ...stored, field: { ...field, type: { kind: "struct", fields: [] } } } : given;
  }
  if (!isNested(field.type)) return given;
  const byName = new Map(inner.map((child) => [child.name, child]));
  const children = stored.children.map((child, place) =>
    unrollField(child, stored.storage.kind === "entries" ? inner[place] : byName.get(child.field.name)),
  );
  const type = withChildren(
    field.type,
    children.map((child) => child.field),
  );
  return { ...stored, field: { ...field, type }, children };
}

/** The columns, with recursive types written out in those that are expected. */
export function unrollRecursion(columns: StoredField[], expected: Field[] = []): StoredField[] {
  if (expected.length === 0 || !columns.some(holdsRecursion)) return columns;
  return columns.map((column) => {
    const namesake = expected.find(({ name }) => name === column.field.name);
    return namesake ? unrollField(column, namesake) : column;
  });
}
