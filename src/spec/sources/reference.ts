import { describe, union } from "zod/mini";
import { rangeOf } from "../../schema/literal-primitive.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { type IntegralType, isExactNumber, isNested } from "../../schema/types.ts";
import type { Column, Values } from "../dataset.ts";
import { DISTRIBUTION_KEYS, readEntryDistribution } from "../distribution.ts";
import { capacityOf, hasUniqueValues, mayBeNull } from "../facts.ts";
import { filledText, flag, ratio, wholeNumber } from "../key-kinds.ts";
import { type Checked, group } from "../keys.ts";
import { MOST_ROWS } from "../limits.ts";
import type { SourceContext, SourceDefinition, TableColumn } from "./source.ts";

const REFERENCE_KEYS = {
  references: filledText('Makes this a foreign key to a table\'s column, such as "customers.id".'),
  orphanRatio: ratio("The share of foreign keys that match no row. 0 by default."),
  sameRowAs: filledText("A foreign key to the same table. This column takes the row that it picks."),
  parentsFirst: flag("Makes a tree: each row refers to an earlier row of its own table."),
  perParent: union([
    wholeNumber(1, MOST_ROWS, "The rows of each parent."),
    group(
      {
        min: wholeNumber(0, MOST_ROWS, "The fewest; 1 by default."),
        max: wholeNumber(1, MOST_ROWS, "The most."),
      },
      "A range of rows for each parent.",
    ),
  ]).check(describe("Gives the parents, in their order, so many rows each.")),
  ...DISTRIBUTION_KEYS,
};
const NUMBER_KEYS = {
  numberWithin: filledText('Counts 1, 2, 3 within each parent of this foreign key, which has "perParent".'),
};
/** Each says in its own way which row is picked. */
const PICKING_KEYS = ["sameRowAs", "parentsFirst", "perParent"] as const;

type Keys = Checked<typeof REFERENCE_KEYS>;
type Reference = Extract<Values, { kind: "reference" }>;

function referenceIn(values: Values): Reference | undefined {
  if (values.kind === "reference") return values;
  return "of" in values ? referenceIn(values.of) : undefined;
}

/** The same picks, of another column of the parent. */
function withKey(values: Values, key: Column, isNullable: boolean): Values {
  if ("of" in values) return { ...values, of: withKey(values.of, key, isNullable) };
  const { tree, ...rest } = values as Reference;
  return { ...rest, key, ...(tree && { tree: { hasNullRoot: tree.hasNullRoot && isNullable } }) };
}

/** Values that are drawn from the random streams of `link`, and are null with it where they may be. */
function companionOf(link: Column, values: Values, { field }: SourceContext): Values {
  const nulls = field.nullable ? { nullRatio: link.nullRatio, presence: link.presence } : { nullRatio: 0 };
  return { kind: "companion", column: { field, streamPath: link.streamPath, values, ...nulls } };
}

function readCompanion(name: string, parent: TableColumn, context: SourceContext): Values | undefined {
  const place = context.place.at("sameRowAs");
  const link = context.sibling(name, place);
  if (!link) return undefined;
  const picked = referenceIn(link.values);
  if (picked?.table !== parent.table)
    return place.report(
      `"${name}" picks no row of ${parent.table}. Name a column that references that table.`,
    );
  if (picked.orphans)
    return place.report(`"${name}" has orphans, which have no row. Remove its "orphanRatio".`);
  return companionOf(link, withKey(link.values, parent.column, context.field.nullable), context);
}

function withGroups(values: Reference, { perParent }: Keys, context: SourceContext): Values | undefined {
  const place = context.place.at("perParent");
  const { min = 1, max } = typeof perParent === "number" ? { min: perParent, max: perParent } : perParent!;
  if (max === undefined) return place.report('"perParent" needs a "max".');
  if (min > max) return place.report('In "perParent": "min" is above "max". Swap them.');
  const parents = BigInt(values.rowCount);
  const room = (parents / 2n) * (BigInt(min) + BigInt(max)) + (parents % 2n) * BigInt(min);
  const { firstPosition: first, positionCount } = context;
  if (positionCount - first <= room) return { ...values, groups: { min, max, first } };
  return place.report(
    `The ${parents} rows of ${values.table} have room for ${room} rows, not ${positionCount - first}. Raise "perParent" or that table's rows.`,
  );
}

function withOrphans(values: Reference, { references, orphanRatio }: Keys, { place }: SourceContext) {
  if (!orphanRatio) return values;
  const { key, firstRow, rowCount } = values;
  const spare = hasUniqueValues(key.values) ? Number(capacityOf(key) - BigInt(firstRow + rowCount)) : 0;
  if (spare > 0) return { ...values, orphans: { ratio: orphanRatio, rowCount: Math.min(spare, rowCount) } };
  return place
    .at("orphanRatio")
    .report(`${references} uses all its values, so none is left for an orphan. Allow it more.`);
}

/** A foreign key with one row for each parent is as distinct as the parent's key. */
function isKey(values: Values): boolean {
  if (values.kind === "reference") return values.groups?.max === 1 && isKey(values.key.values);
  return hasUniqueValues(values);
}

function obstacleTo({ column: key, rowCount }: TableColumn, keys: Keys, context: SourceContext) {
  const { references: name, sameRowAs } = keys;
  const keyType = typeName(key.field.type);
  if (keyType !== typeName(context.field.type)) return `${name} is ${keyType}. Give this column that type.`;
  // One part of a key of several columns may repeat.
  if (!isKey(key.values) && !sameRowAs && keys.perParent !== 1 && !context.hasCompanions())
    return `${name} is not a key. Give it "sequence" or "unique", or a template over one such column.`;
  if (mayBeNull(key)) return `${name} may be null, so it is not a key. Make it REQUIRED.`;
  return rowCount === 0 && context.positionCount > 0n
    ? `${name} has no rows. Give its table some.`
    : undefined;
}

export const reference: SourceDefinition<typeof REFERENCE_KEYS> = {
  keys: REFERENCE_KEYS,
  askedBy: "references",
  suits: (type) => !isNested(type),
  isDerived: true,
  read(keys, context) {
    const [picking, second] = PICKING_KEYS.filter((name) => keys[name]);
    const randomKeys = ["orphanRatio", "distribution", "unique", "cardinality", "pool"];
    const clash = second ?? randomKeys.find((name) => (keys as Record<string, unknown>)[name]);
    if (picking && clash) return context.place.reportClash(clash, picking);
    const place = context.place.at("references");
    const parent = context.tableColumn(keys.references!, place);
    if (!parent) return undefined;
    const obstacle = obstacleTo(parent, keys, context);
    if (obstacle) return place.report(obstacle);
    if (keys.sameRowAs) return readCompanion(keys.sameRowAs, parent, context);

    const { column: key, table, firstRow, rowCount } = parent;
    // A run without rows never picks.
    const values: Reference = { kind: "reference", key, table, firstRow, rowCount: Math.max(rowCount, 1) };
    if (keys.perParent) return withGroups(values, keys, context);
    if (!keys.parentsFirst)
      return withOrphans(
        { ...values, ...readEntryDistribution(keys, rowCount, context.place) },
        keys,
        context,
      );
    if (parent.isBeside) return { ...values, tree: { hasNullRoot: context.field.nullable } };
    return context.place
      .at("parentsFirst")
      .report('"parentsFirst" is for a top-level column that references its own table. Remove it.');
  },
};

export const numberWithin: SourceDefinition<typeof NUMBER_KEYS> = {
  keys: NUMBER_KEYS,
  askedBy: "numberWithin",
  suits: isExactNumber,
  followsPosition: true,
  isDerived: true,
  read({ numberWithin: name = "" }, context) {
    const type = context.field.type as IntegralType;
    const place = context.place.at("numberWithin");
    const link = context.sibling(name, place);
    if (!link) return undefined;
    const { groups } = referenceIn(link.values) ?? {};
    if (!groups)
      return place.report(`The rows of one "${name}" are scattered. Give it "references" and "perParent".`);
    const step = type.kind === "decimal" ? 10n ** BigInt(type.scale) : 1n;
    if (BigInt(groups.max) * step > rangeOf(type).max)
      return place.report(`${typeName(type)} cannot count to ${groups.max}. Use a wider type.`);
    return companionOf(link, { kind: "groupNumbers", groups, step }, context);
  },
};
