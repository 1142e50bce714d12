import type { Workspace } from "../../batch/workspace.ts";
import { childrenOf } from "../../schema/traverse.ts";
import { isIntegral } from "../../schema/types.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { addUnfollowed, type Draft, type DraftField, type DraftTable } from "../draft.ts";
import { guessField } from "../lifelike/apply.ts";
import { LIST_SYMBOLS } from "../nearest.ts";
import { isOpen, splitKeys, tryColumn } from "../spec-values.ts";
import {
  type ForeignKey,
  findForeignKeys,
  hasKeyName,
  type NamedProfile,
  pickingKeys,
} from "./foreign-keys.ts";
import type { Profile, TableProfile } from "./measure.ts";
import { numberKeys } from "./numbers.ts";
import { repetitionKeys, toDigits } from "./repetition.ts";
import { setRowCounts } from "./row-counts.ts";
import { setKeys } from "./sets.ts";
import { FEW_VALUES, LEAST_SHARING_ROWS } from "./sketch.ts";
import type { ProfiledLeaf } from "./subject.ts";
import { evenLengths, lengthKeys, textKeys } from "./texts.ts";

const NOT_ANONYMOUS = `This spec was learned from data, and that is no anonymisation: it holds rounded bounds, text patterns, and the values that ${LEAST_SHARING_ROWS} rows or more share in columns of up to ${FEW_VALUES} different ones. Read it before you share it.`;
/** So many values that differ are a key, whatever their name. */
const LEAST_UNNAMED_KEY_ROWS = 1000;

type Setting = Pick<ProfiledLeaf, "owner" | "mostPerRow" | "workspace"> & { parentKeys: Set<Profile> };

function nullKeys(field: DraftField, { count, slotCount }: Profile, isColumn: boolean): ColumnSpec {
  const { nulls } = splitKeys(field);
  const isTied = Boolean(nulls.onlyWith ?? nulls.onlyWithout) || nulls.nullRatio === 0;
  if (!field.nullable || isTied || slotCount === 0 || (count === slotCount && !isColumn)) return nulls;
  const share = 1 - count / slotCount;
  return { nullRatio: share < 0.5 ? toDigits(share, 3) : toDigits(1 - toDigits(1 - share, 3), 12) };
}

function* candidatesFor(subject: ProfiledLeaf): Generator<ColumnSpec | undefined> {
  const { profile, stated } = subject;
  const { type } = profile;
  const isListable = isIntegral(type) || ["boolean", "float", "string", "enum"].includes(type.kind);
  if (isListable) yield setKeys(subject);
  if (stated.set) return;
  if (isIntegral(type) || type.kind === "float") yield* numberKeys(subject);
  else if (type.kind === "string") yield* textKeys(subject);
  else if (["uuid", "binary", "fixed"].includes(type.kind)) {
    const keys = type.kind === "binary" ? lengthKeys(evenLengths(profile)) : {};
    const column = tryColumn(type, keys);
    yield column && { ...keys, ...repetitionKeys(column, subject) };
  }
}

function isKey(profile: Profile, { mostPerRow, parentKeys }: Setting): boolean {
  if (!profile.isUnique || mostPerRow > 1) return false;
  const isCounter = profile.type.kind === "int" && profile.count >= LEAST_UNNAMED_KEY_ROWS;
  const isDense =
    isCounter && Number(profile.range!.max) - Number(profile.range!.min) < profile.count ** 2 / 10;
  return (
    parentKeys.has(profile) || hasKeyName(profile) || isDense || /e_?mail|user_?name/i.test(profile.name)
  );
}

function isDistinct({ unique, sequence }: ColumnSpec = {}): boolean {
  return Boolean(unique || (sequence && !sequence.repeat));
}

function leafKeys(field: DraftField, profile: Profile, setting: Setting): ColumnSpec | undefined {
  const { stated } = splitKeys(field);
  const subject = { ...setting, profile, stated, isKey: stated.unique === true || isKey(profile, setting) };
  for (const keys of candidatesFor(subject)) {
    if (!keys || (stated.unique && !isDistinct(keys))) continue;
    if (tryColumn(field.type, keys, profile.slotCount)) return keys;
  }
  if (profile.type.kind !== "boolean" && !stated.set)
    addUnfollowed(field, "Only its share of nulls was learned.");
  return undefined;
}

function entryKeys(field: DraftField, profile: Profile, setting: Setting): ColumnSpec | undefined {
  const inner = { ...setting, mostPerRow: setting.mostPerRow * profile.lengths!.max };
  // A map's keys stay as they are, since there must be enough of them.
  learnField(childrenOf(field.type).at(-1)!, profile.children.at(-1)!, inner);
  const keys = lengthKeys(evenLengths(profile));
  return field.values?.length === undefined && tryColumn(field.type, keys) ? keys : undefined;
}

function learnField(field: DraftField, profile: Profile, setting: Setting, isColumn = false): void {
  // A declared set is free to get weights.
  if (!isOpen(field, ["set", "unique"])) return;
  const { type } = field;
  let keys: ColumnSpec | undefined;
  if (profile.count === 0) guessField(field, setting.owner);
  else if (type.kind === "struct") {
    for (const [index, inner] of type.fields.entries())
      learnField(inner, profile.children[index]!, { ...setting, owner: field.name });
  } else if (profile.type.kind !== "struct") {
    keys = (type.kind === "list" || type.kind === "map" ? entryKeys : leafKeys)(field, profile, setting);
  }
  if (keys?.set) field.notes = field.notes?.filter((note) => note !== LIST_SYMBOLS);
  const values = { ...(keys ?? field.values), ...nullKeys(field, profile, isColumn) };
  field.values = Object.values(values).some((value) => value !== undefined) ? values : undefined;
}

/** A declared foreign key that may pick any of the parent's rows learns how it picks, and its nulls. */
function learnReference(field: DraftField, profile: Profile, tables: DraftTable[]): void {
  const { references, ...others } = splitKeys(field).stated;
  if (Object.values(others).some((value) => value !== undefined)) return;
  const parent = tables.find(({ name, columns }) =>
    columns.some((key) => references === `${name}.${key.name}`),
  );
  if (!parent?.rowCount) return;
  const picking = profile.count > 0 ? pickingKeys(profile, parent.rowCount) : {};
  field.values = { references, ...picking, ...nullKeys(field, profile, false) };
}

/** The profile of each column. A database may have columns that its draft leaves out, so there they go by name. */
function pairColumns(profiles: Map<DraftTable, TableProfile>, isData: boolean): Map<DraftField, Profile> {
  const pairs = new Map<DraftField, Profile>();
  for (const [table, { columns }] of profiles) {
    for (const [index, field] of table.columns.entries()) {
      const profile = isData ? columns[index] : columns.find(({ name }) => name === field.name);
      if (profile) pairs.set(field, profile);
    }
  }
  return pairs;
}

function applyForeignKeys(
  links: Map<Profile, ForeignKey>,
  pairs: Map<DraftField, Profile>,
  parentKeys: Set<Profile>,
): void {
  const fields = new Map(Array.from(pairs, ([field, profile]) => [profile, field]));
  for (const [column, { parent, key, containment }] of links) {
    const [field, keyField] = [fields.get(column)!, fields.get(key)!];
    if (!isDistinct(keyField.values)) continue;
    const picking = parentKeys.has(column)
      ? { unique: true }
      : pickingKeys(column, parent.rowCount, containment);
    if (picking.unique && column.slotCount > parent.rowCount) continue;
    field.values = {
      references: `${parent.name}.${keyField.name}`,
      ...picking,
      ...nullKeys(field, column, false),
    };
  }
}

/**
 * Gives each table, in place, its row count, and each field the values that its profile shows. Foreign keys are
 * looked for only in data, since a database declares its own.
 */
export function applyProfiles(
  draft: Draft,
  profiles: Map<DraftTable, TableProfile>,
  workspace: Workspace,
  isData: boolean,
): void {
  const named: NamedProfile[] = Array.from(profiles, ([{ name }, profile]) => ({ ...profile, name }));
  const links = findForeignKeys(isData ? named : []);
  const parentKeys = new Set(Array.from(links.values(), ({ key }) => key));
  const pairs = pairColumns(profiles, isData);
  setRowCounts(draft, profiles, isData);
  for (const table of draft.tables) {
    for (const field of table.columns) {
      const profile = pairs.get(field);
      if (profile && field.values?.references) learnReference(field, profile, draft.tables);
      else if (profile)
        learnField(field, profile, { owner: table.name, mostPerRow: 1, workspace, parentKeys }, true);
    }
  }
  applyForeignKeys(links, pairs, parentKeys);
  draft.warnings = [...(draft.warnings ?? []), NOT_ANONYMOUS];
  draft.notes = [NOT_ANONYMOUS, ...(draft.notes ?? [])];
}
