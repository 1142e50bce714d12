import { typeName } from "../../schema/type-syntax.ts";
import { isText } from "../../schema/types.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import { addNote, addUnfollowed, type DraftField, isCountable } from "../draft.ts";
import { statedLengths } from "../spec-values.ts";
import { type Condition, narrowed } from "./conditions.ts";
import {
  capacityOf,
  countingRange,
  isBounded,
  isDistinct,
  type Link,
  limitRows,
  MOST_LINES,
  makeDistinct,
  rowsOf,
} from "./keys.ts";

// Foreign keys. Most pick any row of the parent. Where that would not do, because a column belongs to two of them or
// has another type than its key, they are aligned: row n refers to row n, so both parents lead to one value.

/** A column of a foreign key, and the parent's. */
interface Pair {
  link: Link;
  column: DraftField;
  key: DraftField;
}

const ROOT_SHARE = 0.1;

function pairsOf(link: Link): Pair[] {
  return link.columns.map((column, index) => ({ link, column, key: link.keys[index]! }));
}

function isAlike({ column, key }: Pair): boolean {
  return typeName(column.type) === typeName(key.type);
}

function mostLength({ values = {} }: DraftField): number {
  return statedLengths(values).max;
}

function report({ columns, parent, keys }: Link, reason: string): void {
  for (const [index, column] of columns.entries())
    addUnfollowed(column, `It does not follow ${parent.name}.${keys[index]!.name}: ${reason}.`);
}

/** The foreign keys that are followed, by their columns. A column takes its values from its first. */
export class Links {
  readonly all: Link[] = [];
  readonly #pairs = new Map<DraftField, Pair[]>();

  /** Leaves out, with a note, those that no spec can state. */
  constructor(links: Link[]) {
    for (const link of links.toSorted((first, second) => second.columns.length - first.columns.length)) {
      if (
        pairsOf(link).every(({ column, key }) => this.#pathOf(column).includes(key)) &&
        link.columns.length === 1
      )
        continue;
      if (
        this.all.some(
          (other) =>
            other.columns.length === link.columns.length &&
            pairsOf(other).every(({ column, key }) => link.keys[link.columns.indexOf(column)] === key),
        )
      )
        continue;
      const obstacle = this.#obstacleTo(link);
      if (obstacle) report(link, obstacle);
      else this.#add(link);
    }
  }

  /** The column, its key, that one's key and so on. */
  #pathOf(column: DraftField): DraftField[] {
    const [pair] = this.#pairs.get(column) ?? [];
    return pair ? [column, ...this.#pathOf(pair.key)] : [column];
  }

  rootOf(column: DraftField): DraftField {
    return this.#pathOf(column).at(-1)!;
  }

  #obstacleTo(link: Link): string | undefined {
    for (const pair of pairsOf(link)) {
      const { column, key } = pair;
      if (!isAlike(pair) && !(isCountable(column.type) && isCountable(key.type)))
        return `that is ${typeName(key.type)}`;
      if (link.columns.length === 1 && capacityOf(key) === 0) return "that cannot be made unique";
      if (
        column !== key &&
        !this.#pairs.has(column) &&
        this.#pathOf(key).some(
          (each) =>
            link.columns.includes(each) &&
            (each === column || link.keys[link.columns.indexOf(each)] !== each),
        )
      )
        return "the keys lead in a circle";
    }
    return undefined;
  }

  #add(link: Link): void {
    // In a tree within a tenant, the tenant's column refers to itself.
    const own = pairsOf(link).filter(({ column, key }) => column !== key);
    if (own.length < link.columns.length) {
      const optional = own.find(({ column }) => column.nullable && !this.#pairs.has(column))?.column;
      if (optional) {
        optional.values = { nullRatio: 1 };
        addUnfollowed(
          optional,
          "Always null, as a tree cannot keep to the other columns of its foreign key.",
        );
        return;
      }
      Object.assign(link, {
        columns: own.map(({ column }) => column),
        keys: own.map(({ key }) => key),
        isAligned: true,
      });
    }
    if (own.length > 0) this.all.push(link);
    for (const pair of own) this.#pairs.set(pair.column, [...(this.#pairs.get(pair.column) ?? []), pair]);
  }

  /** Aligns the foreign keys that lead from a column to its root. */
  #align(column: DraftField): void {
    for (const each of this.#pathOf(column))
      for (const { link } of this.#pairs.get(each) ?? []) link.isAligned = true;
  }

  /** Hands the checks on a column up to the key from which its values come. Numbers keep theirs, as a range. */
  narrowKeys(conditions: Map<DraftField, Condition[]>): void {
    for (const [column, [pair]] of this.#pairs) {
      const root = this.rootOf(column);
      if (isCountable(column.type)) continue;
      const most = mostLength(column);
      const own = (conditions.get(column) ?? []).filter(({ test }) => !test.endsWith("NULL"));
      if (isText(root.type) && most < mostLength(root))
        own.push({ test: "<=", value: `${most}`, isOfLength: true });
      if (own.length === 0) continue;
      const all = [...(conditions.get(root) ?? []), ...own];
      const lengths = root.values?.length;
      // A key of a fixed length may be shorter, since the database pads it.
      const stated =
        typeof lengths === "number" && most < lengths ? { ...root, values: { length: most } } : root;
      const result = narrowed(stated, all);
      if (result)
        root.values = {
          ...(root.values?.chars &&
            !result.values?.regex &&
            !result.values?.set && { chars: root.values.chars }),
          ...result.values,
        };
      else
        addUnfollowed(
          column,
          `Its values are those of ${pair!.link.parent.name}, and may break its own checks.`,
        );
      if (result) conditions.set(root, all);
    }
  }

  /** Makes the parents' columns keys, and settles which foreign keys are aligned. */
  prepareParents(): void {
    for (const { link, key } of [...this.#pairs.values()].flat()) {
      if (key.nullable) key.values = { ...key.values, nullRatio: 0 };
      if (link.keys.length === 1 && !link.isAligned) makeDistinct(link.parent, key);
    }
    for (const link of this.all) link.isAligned ||= link.columns.length > 1 && link.columns.some(isDistinct);
    for (const [column, pairs] of this.#pairs) {
      const isCounted = pairs.some((pair) => this.#isCounted(pair));
      if (pairs.length > 1 || (isCounted && pairs[0]!.link.columns.length > 1)) this.#align(column);
      if (pairs.length > 1 || isCounted) for (const { key } of pairs) this.#align(key);
      for (const pair of isCounted || pairs.length > 1 ? pairs : []) this.#prepareRoot(pair, pairs[0]!);
    }
  }

  #ownerOf({ link, key }: Pair): Link["parent"] {
    const [next] = this.#pairs.get(key) ?? [];
    return next ? this.#ownerOf(next) : link.parent;
  }

  /** Counters agree row by row. Another root takes its values from the first. */
  #prepareRoot(pair: Pair, first: Pair): void {
    const [root, firstRoot] = [this.rootOf(pair.key), this.rootOf(first.key)];
    if (root === firstRoot && !this.#isCounted(pair)) return;
    if (isCountable(root.type)) {
      makeDistinct(this.#ownerOf(pair), root);
      makeDistinct(this.#ownerOf(first), firstRoot);
      if (
        root === firstRoot ||
        (root.values?.sequence && root.values.sequence.start === firstRoot.values?.sequence?.start)
      )
        return;
    }
    const link = {
      table: this.#ownerOf(pair),
      columns: [root],
      parent: this.#ownerOf(first),
      keys: [firstRoot],
      isAligned: true,
    };
    if (this.#obstacleTo(link)) report(pair.link, "the column has another foreign key");
    else this.#add(link);
  }

  /** Whether the column needs a range of its own: `references` takes no other type, and no bounds. */
  #isCounted(pair: Pair): boolean {
    return isCountable(pair.column.type) && (!isAlike(pair) || isBounded(pair.column));
  }

  /** The parent's keys are 1, 2, 3 and so on, so a range within them will do. */
  #countedKeys({ link, column, key }: Pair): ColumnSpec | undefined {
    const root = this.rootOf(key);
    const listed = root.values?.set;
    if (listed?.length === rowsOf(link.parent) && !link.isAligned) {
      const values = narrowed(column, [{ test: "IN", values: listed.map(String) }])?.values;
      if (values && isDistinct(column)) limitRows(link.table, values.set!.length);
      return values && { ...values, unique: isDistinct(column) || undefined };
    }
    if (!root.values?.sequence) return undefined;
    const [own, start] = [countingRange(column), countingRange(root).min];
    const [min, max] = [Math.max(own.min, start), Math.min(own.max, start + rowsOf(link.parent) - 1)];
    const set = column.values?.set?.filter((choice) => Number(choice) >= min && Number(choice) <= max);
    const count = set?.length ?? max - min + 1;
    if (count <= 0 || (link.isAligned && (set || min > start))) return undefined;
    if (!link.isAligned && !isDistinct(column)) return set ? { set } : { min, max };
    limitRows(link.table, count);
    return set ? { set, unique: true } : { sequence: { start: min } };
  }

  #pickingKeys({ link, column, key }: Pair): ColumnSpec {
    if (link.isAligned) return { perParent: 1 };
    if (column !== link.columns[0]) return { sameRowAs: link.columns[0]!.name };
    if (link.hasLines) return { perParent: { max: MOST_LINES } };
    if (isDistinct(column)) return { unique: true };
    return link.parent === link.table && key !== column ? { parentsFirst: true } : {};
  }

  #keysOf(pair: Pair): ColumnSpec {
    const { link, column, key } = pair;
    const keys = this.#isCounted(pair) ? this.#countedKeys(pair) : undefined;
    const isTree = link.parent === link.table && column.nullable && link.columns.length === 1;
    const nullRatio =
      link.columns.length > 1 && column.nullable
        ? 0
        : (column.values?.nullRatio ?? (isTree ? ROOT_SHARE : undefined));
    if (keys) return { ...keys, nullRatio };
    if (!isAlike(pair)) return column.values ?? {};
    return { references: `${link.parent.name}.${key.name}`, ...this.#pickingKeys(pair), nullRatio };
  }

  /** Gives the columns their references. A table has no more rows than its parents have room for. */
  apply(): void {
    const pairs = [...this.#pairs.values()].map(([first]) => first!);
    const rowCount = (): number => this.all.reduce((sum, { table }) => sum + rowsOf(table), 0);
    for (let before = Infinity; rowCount() < before; ) {
      before = rowCount();
      for (const { table, parent, columns, isAligned, hasLines } of this.all) {
        if (isAligned || (columns.length === 1 && isDistinct(columns[0]!))) limitRows(table, rowsOf(parent));
        else if (hasLines) limitRows(table, Math.max(2 * rowsOf(parent) - 1, 1));
      }
      for (const pair of pairs) this.#keysOf(pair);
    }
    const results = pairs.map((pair) => ({
      pair,
      keys: this.#keysOf(pair),
      isCounted: this.#isCounted(pair),
    }));
    for (const { pair, keys, isCounted } of results) {
      const { link, column, key } = pair;
      if (isCounted && keys.references)
        addUnfollowed(column, "Its values are its parent's, and may break its own checks.");
      else if (keys === column.values || Object.keys(keys).length === 0)
        report(link, `that is ${typeName(key.type)}`);
      else if (isCounted)
        addNote(
          column,
          `Within the rows of ${link.parent.name}.${key.name}. "references" ${isAlike(pair) ? "takes no bounds" : `needs the same type, ${typeName(key.type)}`}.`,
        );
      column.values = keys;
      column.isConstrained = true;
    }
  }
}
