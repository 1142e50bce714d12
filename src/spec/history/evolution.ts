import { isDeepStrictEqual } from "node:util";
import { refuse } from "../../base/error.ts";
import { suggest } from "../../base/suggest.ts";
import { childrenOf, pathName, type VisitedField, walkFields } from "../../schema/traverse.ts";
import { typeName } from "../../schema/type-syntax.ts";
import { type Field, isShape, type Literal, type PrimitiveType } from "../../schema/types.ts";
import { rowCountAsOf, type Timeline } from "../changes/timeline.ts";
import type { Column, History, Table } from "../dataset.ts";
import { fieldsOf } from "../facts.ts";
import { MOST_FIELDS } from "../limits.ts";
import type { DataFormat, FormatVersion, PartitionField, WriteMode } from "./history.ts";
import { checkPartitionNames, partitionFieldsOf } from "./partitioning.ts";
import { canWiden, editChildren, icebergFieldOf, icebergTypeOf, retype } from "./types.ts";

/** They give a date and its midnight the same partition. */
const SAME_FOR_MIDNIGHT = ["year", "month", "day", "void"];

/** Equal schemas, and equal partition specs, share one id, as catalogs have it. */
function idIn<Item>(items: Item[], item: Item): number {
  const known = items.findIndex((each) => isDeepStrictEqual(each, item));
  return known >= 0 ? known : items.push(item) - 1;
}

/** `name` is the path as the spec writes it. */
export function refuseMapKey(path: Field[], name: string): void {
  const isInKey = path.some(({ type }, depth) => type.kind === "map" && path[depth + 1] === type.key);
  if (isInKey) refuse(`Iceberg cannot change a map's key, such as "${name}". Leave it.`);
}

/** Takes a table through the steps of its history. A step that Iceberg forbids throws a `LakeproofError`. */
export class Evolution {
  readonly history: History;
  readonly #statedVersion: FormatVersion | undefined;
  #nextRow: number;

  /** `fields` are those of the table's columns, with their defaults. */
  constructor(
    table: Pick<Table, "columns" | "firstRow">,
    statedVersion: FormatVersion | undefined,
    fields = fieldsOf(table),
  ) {
    this.#statedVersion = statedVersion;
    this.#nextRow = table.firstRow;
    this.history = {
      formatVersion: statedVersion ?? 2,
      schemas: [],
      currentSchemaId: 0,
      lastColumnId: 0,
      partitionSpecs: [[]],
      currentSpecId: 0,
      addedColumns: [],
      appends: [],
    };
    this.#setSchema(fields.map((field) => this.#stored(field)));
  }

  get fields(): Field[] {
    return this.history.schemas[this.history.currentSchemaId]!;
  }

  /** The fields that have this dotted path now. */
  matches(name: string): VisitedField[] {
    return [...walkFields(this.fields)].filter(({ path }) => pathName(path) === name);
  }

  find(name: string): VisitedField {
    const [found] = this.matches(name);
    if (found) return found;
    const names = Array.from(walkFields(this.fields), ({ path }) => pathName(path));
    return refuse(`The table has no column "${name}" at this point. ${suggest(name, names)}`);
  }

  append(rowCount: number, format: DataFormat, defaulted: string[]): void {
    if (format === "orc" && [...walkFields(this.fields)].some(({ field }) => field.type.kind === "variant"))
      refuse(
        "lakeproof writes an Iceberg table's variants to Parquet and Avro, not to ORC. Choose one of those.",
      );
    const defaultedIds = defaulted.map((name) => {
      const { field } = this.#findMember(name);
      if (field.nullable || field.writeDefault !== undefined) return field.id!;
      return refuse(`"${name}" is required and has no write default. Give it one first.`);
    });
    const { currentSchemaId: schemaId, currentSpecId: specId, appends } = this.history;
    appends.push({ schemaId, specId, format, firstRow: this.#nextRow, rowCount, defaultedIds });
    this.#nextRow += rowCount;
  }

  /** Adds a snapshot for each batch that has none yet, up to `last`. */
  commitBatches(timeline: Timeline, last: number, format: DataFormat): void {
    const { appends } = this.history;
    for (let batch = appends.length; batch <= last; batch++) {
      this.#nextRow = 0;
      this.append(rowCountAsOf(timeline, batch), format, []);
      appends[batch]!.batch = batch;
    }
  }

  /** Must be called before the history's first step. */
  chooseWriteMode(mode: WriteMode): void {
    const { history } = this;
    history.writeMode = mode;
    if (mode === "equality-deletes") history.deleteSpecId = idIn(history.partitionSpecs, []);
    if (mode === "deletion-vectors") this.#needVersion3("A deletion vector");
  }

  /** `field` is that of the column, with its defaults. `parents` lead to the struct that gets it. */
  add(parents: Field[], column: Column, field: Field): void {
    if (!field.nullable && field.initialDefault === undefined) {
      refuse(`Earlier rows have no "${field.name}", which is required. Give it an "initialDefault".`);
    }
    this.#setSchema(editChildren(this.fields, parents, (siblings) => [...siblings, this.#stored(field)]));
    this.history.addedColumns.push({ parentId: parents.at(-1)?.id, column });
  }

  rename(from: string, to: string): void {
    const found = this.#findMember(from);
    // The new name may repeat the path to its struct.
    const prefix = from.slice(0, -found.field.name.length);
    const name = to.startsWith(prefix) && to !== prefix ? to.slice(prefix.length) : to;
    if (name === found.field.name) refuse(`"${from}" has this name already. Remove the step.`);
    this.#replace(found, [{ ...found.field, name }]);
  }

  drop(name: string): void {
    const found = this.#findMember(name);
    const parent = found.path.at(-2);
    if ((parent ? childrenOf(parent.type) : this.fields).length === 1) {
      refuse(`"${name}" is the last field of its ${parent ? "struct" : "table"}. Add another first.`);
    }
    if ([...walkFields([found.field])].some(({ field }) => this.#partitionsBy(field).length > 0)) {
      refuse(`The table is or was partitioned by "${name}", so engines need that column. Keep it.`);
    }
    this.#replace(found, []);
  }

  widen(name: string, wanted: PrimitiveType): void {
    const found = this.#findOutsideKeys(name);
    const from = found.field.type;
    const to = icebergTypeOf(wanted, 3);
    if (!canWiden(from, to)) {
      refuse(
        `Iceberg holds "${name}" as ${typeName(from)}, and cannot widen that to ${typeName(to)}. It widens int32 ` +
          "to int64, float to double, a decimal to more digits of the same scale, and date to timestamp.",
      );
    }
    if (from.kind === "date") {
      this.#needVersion3(`Widening the date "${name}"`);
      const changed = this.#partitionsBy(found.field).find(
        ({ transform }) => !SAME_FOR_MIDNIGHT.includes(transform.kind),
      );
      if (changed)
        refuse(`This would change the values of the partition field "${changed.name}". Keep the date.`);
    }
    this.#replace(found, [retype(found.field, to)]);
  }

  setWriteDefault(name: string, parse: (field: Field) => Literal): void {
    const found = this.#findMember(name);
    const { writeDefault: _, ...field } = found.field;
    const writeDefault = parse(field);
    this.#replace(found, [writeDefault === null ? field : { ...field, writeDefault }]);
  }

  /** `isFirst` gives the table this partitioning from the start. */
  partition(terms: string[], isFirst = false): void {
    const { partitionSpecs } = this.history;
    const spec = partitionFieldsOf(terms, (name) => this.find(name), partitionSpecs.flat());
    checkPartitionNames(spec, this.fields);
    if (isFirst) partitionSpecs.pop();
    this.history.currentSpecId = idIn(partitionSpecs, spec);
  }

  #stored(field: Field): Field {
    return icebergFieldOf(field, this.#statedVersion ?? 3);
  }

  #partitionsBy({ id }: Field): PartitionField[] {
    return this.history.partitionSpecs.flat().filter(({ sourceId }) => sourceId === id);
  }

  #findOutsideKeys(name: string): VisitedField {
    const found = this.find(name);
    refuseMapKey(found.path, name);
    return found;
  }

  /** A column, or a field of a struct. */
  #findMember(name: string): VisitedField {
    const found = this.#findOutsideKeys(name);
    const kind = found.path.at(-2)?.type.kind ?? "struct";
    if (kind !== "struct") refuse(`"${name}" is part of a ${kind}. Name a column or a struct's field.`);
    return found;
  }

  #replace({ field, path }: VisitedField, replacement: Field[]): void {
    const edit = (siblings: Field[]) => siblings.flatMap((each) => (each === field ? replacement : each));
    this.#setSchema(editChildren(this.fields, path.slice(0, -1), edit));
  }

  #needVersion3(subject: string): void {
    if (this.#statedVersion === 2) refuse(`${subject} needs version 3 of Iceberg. Set "formatVersion" to 3.`);
    this.history.formatVersion = 3;
  }

  #checkField({ type, initialDefault, writeDefault }: Field, name: string): void {
    const hasDefault = initialDefault !== undefined || writeDefault !== undefined;
    const isOfVersion3 = isShape(type) || type.kind === "variant";
    if (hasDefault && isOfVersion3)
      refuse(`Iceberg gives a ${type.kind} such as "${name}" no default. Remove it.`);
    if (hasDefault) this.#needVersion3(`The default of "${name}"`);
    if (isOfVersion3 || (type.kind === "timestamp" && type.unit === "ns")) {
      this.#needVersion3(`The ${typeName(type)} "${name}"`);
    }
  }

  #setSchema(fields: Field[]): void {
    const { history } = this;
    const names = new Set<string>();
    for (const { field, path } of walkFields(fields)) {
      const name = pathName(path);
      if (names.has(name)) refuse(`Two fields would be called "${name}". Give one another name.`);
      names.add(name);
      this.#checkField(field, name);
      history.lastColumnId = Math.max(history.lastColumnId, field.id!);
    }
    if (names.size > MOST_FIELDS) refuse(`A table has at most ${MOST_FIELDS} columns and fields. Add fewer.`);
    checkPartitionNames(history.partitionSpecs.flat(), fields);
    history.currentSchemaId = idIn(history.schemas, fields);
  }
}
