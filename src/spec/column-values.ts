import { suggest } from "../base/suggest.ts";
import { sumBy } from "../base/sum.ts";
import type { DeclaredChanges } from "./changes/read-changes.ts";
import type { Column, Values } from "./dataset.ts";
import { type Declaration, isParquetStyle, walkDeclarations } from "./declaration.ts";
import { dependenciesOf } from "./facts.ts";
import type { IcebergKeys } from "./history/rows.ts";
import { MOST_INPUTS } from "./limits.ts";
import { readPresence } from "./presence.ts";
import type { Place } from "./problems.ts";
import { chooseRepetition, REPETITION_KEYS, readRepetition } from "./repetition.ts";
import { checkUnreadChildren, chooseSource } from "./source-choice.ts";
import { VALUE_KEYS } from "./sources/registry.ts";
import { FAULTY_VALUES, isFaulty, type SourceContext, type TableColumn } from "./sources/source.ts";

/** Columns that share their positions, and so can be made from each other: a table's, or a struct's fields. */
export interface Scope {
  members: Declaration[];
  /** What the members are called, where they have been renamed. */
  names?: string[];
  /** The run asks for the positions from this one on, and below `positionCount`. */
  firstPosition: bigint;
  positionCount: bigint;
  /** By name, the columns that need more positions than `positionCount`, as those that updates change do. */
  positionCounts?: Map<string, bigint>;
  defaultNullRatio: number;
}

export interface TableScope extends Scope {
  name: string;
  firstRow: number;
  rowCount: number;
  /** Of the table's keys, with the path that its columns' paths start with. */
  place: Place;
  iceberg?: IcebergKeys;
  declaredChanges?: DeclaredChanges;
}

function countInputs(column: Column): number {
  return sumBy(dependenciesOf(column), (input) => 1 + countInputs(input));
}

/** Resolves columns' value keys and their defaults. Each is read once, when it or one made from it is asked for. */
export class ColumnReader {
  /** Every column that has been read, at any depth. */
  readonly declarations = new Map<Column, Declaration>();
  readonly #columns = new Map<Declaration, Column>();
  readonly #reading: Declaration[] = [];
  readonly #tables: TableScope[];

  constructor(tables: TableScope[]) {
    this.#tables = tables;
  }

  read(declaration: Declaration, scope: Scope): Column {
    const known = this.#columns.get(declaration);
    if (known) return known;
    const { field, keys, place } = declaration;
    const nullRatio = field.nullable ? (keys.nullRatio ?? scope.defaultNullRatio) : 0;
    const column: Column = { field, streamPath: place.columnPath, nullRatio, values: FAULTY_VALUES };
    if (keys.accept) column.accept = keys.accept;
    this.#reading.push(declaration);
    column.values = this.#readValues(declaration, scope, column) ?? FAULTY_VALUES;
    this.#reading.pop();
    if (countInputs(column) > MOST_INPUTS) {
      column.values = this.#refuseInputs(place) ?? FAULTY_VALUES;
      delete column.presence;
    }
    this.#columns.set(declaration, column);
    this.declarations.set(column, declaration);
    return column;
  }

  #refuseInputs(place: Place): undefined {
    return place.report(`This is made from over ${MOST_INPUTS} columns, counting theirs in turn. Use fewer.`);
  }

  #readValues(declaration: Declaration, scope: Scope, column: Column): Values | undefined {
    const { field, faultyKeys, place, children } = declaration;
    const isValueKey = (name: string): boolean => name in VALUE_KEYS || name in REPETITION_KEYS;
    if (field.type.kind === "null" || faultyKeys.some(isValueKey)) return undefined;
    const repetition = chooseRepetition(declaration.keys, declaration);
    // With a repetition, the distribution is that of its picks.
    const { distribution: _, ...undistributed } = declaration.keys;
    const keys = repetition ? undistributed : declaration.keys;
    const source = chooseSource({ ...declaration, keys });
    const hasFaultyType = (inner: Declaration): boolean => inner.field.type.kind === "null";
    if (source.askedBy && [...walkDeclarations(children)].some(hasFaultyType)) return undefined;
    if (repetition && source.followsPosition) return place.reportClash(repetition.key, source.askedBy);
    if (source.isDerived || keys.onlyWith || keys.onlyWithout)
      column.nullRatio = field.nullable ? (keys.nullRatio ?? 0) : 0;

    const unread = new Set(children);
    const asked = { ...scope, positionCount: scope.positionCounts?.get(field.name) ?? scope.positionCount };
    const { firstPosition, positionCount } =
      repetition?.size === undefined ? asked : { firstPosition: 0n, positionCount: BigInt(repetition.size) };
    const members = ["struct", "variant"].includes(field.type.kind) ? children : [];
    const context: SourceContext = {
      field,
      place,
      firstPosition,
      positionCount,
      nullRatio: column.nullRatio,
      isParquetStyle: isParquetStyle(keys),
      childCount: children.length,
      child: (index, entries) => {
        unread.delete(children[index]!);
        // A map that has too few keys ends up with fewer `entries`, and its keys with lower positions.
        const isMapKey = field.type.kind === "map" && index === 0;
        return this.read(children[index]!, {
          members,
          firstPosition: isMapKey ? 0n : firstPosition * BigInt(entries),
          positionCount: positionCount * BigInt(entries),
          defaultNullRatio: 0,
        });
      },
      sibling: (name, at) => this.#readMember(name, scope, at),
      tableColumn: (name, at) => this.#readTableColumn(name, scope, at),
      hasCompanions: () => scope.members.some((member) => member.keys.sameRowAs === field.name),
    };
    const presence = readPresence(keys, context);
    if (presence) column.presence = presence;
    const values = source.read(keys, context);
    checkUnreadChildren([...unread], source);
    return values && repetition ? readRepetition(repetition, declaration.keys, values, context) : values;
  }

  #readMember(name: string, scope: Scope, place: Place): Column | undefined {
    const names = scope.names ?? scope.members.map(({ field }) => field.name);
    const declaration = scope.members[names.indexOf(name)];
    if (!declaration) {
      const remedy = names.length > 0 ? suggest(name, names) : "Put both in one struct.";
      return place.report(`There is no column "${name}" beside this one. ${remedy}`);
    }
    if (this.#reading.includes(declaration)) {
      const circle = [...this.#reading.slice(this.#reading.indexOf(declaration)), declaration];
      const path = circle.map((each) => each.place.columnPath.join(".")).join(" from ");
      return place.report(`A column cannot be made from itself: ${path}. Break the circle.`);
    }
    if (this.#reading.length > MOST_INPUTS) return this.#refuseInputs(place);
    const column = this.read(declaration, scope);
    return isFaulty(column) ? undefined : column;
  }

  #readTableColumn(name: string, scope: Scope, place: Place): TableColumn | undefined {
    const namesIn = (table: TableScope): string[] =>
      table.members.map(({ field }) => `${table.name}.${field.name}`);
    const table = this.#tables.find((each) => namesIn(each).includes(name));
    if (!table)
      return place.report(
        `There is no table column "${name}". ${suggest(name, this.#tables.flatMap(namesIn))}`,
      );
    const column = this.#readMember(name.slice(table.name.length + 1), table, place);
    const { firstRow, rowCount, members } = table;
    return column && { column, table: table.name, firstRow, rowCount, isBeside: members === scope.members };
  }
}
