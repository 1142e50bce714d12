import { refuse } from "../../base/error.ts";
import { assignFieldIds } from "../../schema/field-ids.ts";
import { pathName, walkFields } from "../../schema/traverse.ts";
import { parseType, typeName } from "../../schema/type-syntax.ts";
import { type Field, isNested, type PrimitiveType } from "../../schema/types.ts";
import { isRecord } from "../../schema/written.ts";
import { usesUpValues } from "../changes/updated-columns.ts";
import { isGenerated } from "../column-type.ts";
import type { ColumnReader, Scope, TableScope } from "../column-values.ts";
import type { Column, History, Overrides } from "../dataset.ts";
import { type Declaration, declareColumn, walkDeclarations } from "../declaration.ts";
import { boundsOf, hasForeignKeys, innerColumns, walkColumns } from "../facts.ts";
import type { Checked } from "../keys.ts";
import type { Place } from "../problems.ts";
import { fieldWithDefaults, parseDefault } from "./defaults.ts";
import { Evolution, refuseMapKey } from "./evolution.ts";
import { ACTION_KEYS, DEFAULT_KEYS, type STEP_KEYS } from "./keys.ts";
import { appendCounts } from "./rows.ts";
import { survivesWidening } from "./types.ts";

type Step = Checked<typeof STEP_KEYS>;
type Action = keyof typeof ACTION_KEYS;
type ReadTable = TableScope & { columns: Column[] };

const ACTIONS = Object.keys(ACTION_KEYS) as Action[];
const APPEND_KEYS = ["format", "useDefaults"];

function needed<Value>(value: Value | undefined, key: string): Value {
  return value ?? refuse(`"${key}" is missing. Add it.`);
}

function widerType(text: string): PrimitiveType {
  const type = parseType(text);
  if (!isNested(type) && isGenerated(type)) return type;
  return refuse(
    `No column widens to ${typeName(type)}. Name a field that holds numbers or dates, and its new type.`,
  );
}

/** Reads a table's steps in order. Each is checked against the table as the earlier ones left it. */
class HistoryReader {
  readonly #table: ReadTable;
  readonly #reader: ColumnReader;
  readonly #evolution: Evolution;
  readonly #counts: number[];

  constructor(table: ReadTable, reader: ColumnReader, evolution: Evolution) {
    this.#table = table;
    this.#reader = reader;
    this.#evolution = evolution;
    this.#counts = appendCounts(table.iceberg ?? {}, table.rowCount);
  }

  read(step: Step, place: Place): void {
    const [action, ...others] = ACTIONS.filter((name) => name in step);
    if (!action || others.length > 0) {
      place.report(`A step has exactly one of: ${ACTIONS.join(", ")}.`);
      return;
    }
    const ownKeys = action === "append" ? APPEND_KEYS : action === "batch" ? ["format"] : [];
    for (const key of APPEND_KEYS.filter((each) => each in step && !ownKeys.includes(each))) {
      place.at(key).report(`"${key}" applies only to an append. Remove it.`);
    }
    place.at(action).attempt(this.#actionsOf(step, place.at(action))[action]);
  }

  #actionsOf(step: Step, place: Place): Record<Action, () => void> {
    const evolution = this.#evolution;
    const { renameColumn: renaming = {}, widenColumn: widening = {}, setWriteDefault: setting = {} } = step;
    return {
      append: () => this.#append(step),
      batch: () => this.#commitBatches(step),
      addColumn: () => this.#add(step.addColumn, place),
      renameColumn: () => evolution.rename(needed(renaming.from, "from"), needed(renaming.to, "to")),
      dropColumn: () => evolution.drop(step.dropColumn!),
      widenColumn: () => this.#widen(needed(widening.name, "name"), needed(widening.type, "type")),
      setWriteDefault: () =>
        evolution.setWriteDefault(needed(setting.name, "name"), (field) =>
          parseDefault(field, "writeDefault", setting.value ?? null),
        ),
      partitionBy: () => evolution.partition(step.partitionBy!),
    };
  }

  #append({ format = this.#table.iceberg?.format ?? "parquet", useDefaults = [] }: Step): void {
    if (this.#table.declaredChanges)
      refuse('A table with "changes" gets its rows from them. Use a step such as {"batch": 0}.');
    for (const name of useDefaults) this.#structAt(this.#evolution.find(name).path.slice(0, -1));
    this.#evolution.append(this.#counts.shift()!, format, useDefaults);
  }

  #commitBatches({ batch = 0, format = this.#table.iceberg?.format ?? "parquet" }: Step): void {
    const { timeline } =
      this.#table.declaredChanges ?? refuse('"batch" needs "changes". Add them, or use "append".');
    if (batch > timeline.batches)
      refuse(`The changes end with batch ${timeline.batches}. Raise their "batches".`);
    if (batch < this.#evolution.history.appends.length)
      refuse(`An earlier step has committed batch ${batch}. Name a later one.`);
    this.#evolution.commitBatches(timeline, batch, format);
  }

  #widen(name: string, type: string): void {
    this.#evolution.widen(name, widerType(type));
    const { field } = this.#evolution.find(name);
    const column = this.#columnOf(field);
    if (column?.field.type.kind !== "date") return;
    const { min, max } = boundsOf(column.values, this.#table.positionCount);
    if ([min, max].every((day) => survivesWidening(column.field.type, field.type, day))) return;
    refuse(`${typeName(field.type)} cannot hold all the dates of "${name}". Narrow their range.`);
  }

  #columnOf({ id }: Field): Column | undefined {
    const added = this.#evolution.history.addedColumns.map(({ column }) => column);
    return [...walkColumns([...this.#table.columns, ...added])].find(({ field }) => field.id === id);
  }

  /** Where the fields of the struct at the end of `parents` are made; without parents, the table's columns. */
  #structAt(parents: Field[]): Scope {
    let { firstPosition, positionCount } = this.#table;
    for (const [depth, parent] of parents.entries()) {
      const { values } = this.#columnOf(parent)!;
      if (innerColumns(values).length === 0) {
        const name = pathName(parents.slice(0, depth + 1));
        refuse(
          `The values of "${name}" are picked whole, not made field by field. Describe its fields instead.`,
        );
      }
      const entries = BigInt("length" in values ? values.length.max : 1);
      firstPosition *= entries;
      positionCount *= entries;
    }
    const struct = parents.at(-1)?.type;
    const siblings = struct?.kind === "struct" ? struct.fields : this.#evolution.fields;
    const named = siblings.flatMap((field) => {
      const declaration = this.#reader.declarations.get(this.#columnOf(field)!);
      return declaration ? [{ name: field.name, declaration }] : [];
    });
    return {
      members: named.map(({ declaration }) => declaration),
      names: named.map(({ name }) => name),
      firstPosition,
      positionCount,
      positionCounts: struct ? undefined : this.#table.positionCounts,
      defaultNullRatio: struct ? 0 : this.#table.defaultNullRatio,
    };
  }

  /** The path to the struct that a dotted name leads into, if it does. */
  #parentsOf(name: string): Field[] {
    if (!name.includes(".")) return [];
    const prefix = name.slice(0, name.lastIndexOf("."));
    const { field, path } = this.#evolution.find(prefix);
    if (field.type.kind !== "struct") {
      const inner = [...walkFields([field], path.slice(0, -1))].find(
        (each) => each.field.type.kind === "struct",
      );
      refuse(`"${prefix}" is not a struct. Add the field to ${inner ? `"${pathName(inner.path)}"` : "one"}.`);
    }
    refuseMapKey(path, prefix);
    return path;
  }

  #add(written: unknown, place: Place): void {
    const path = isRecord(written) && typeof written.name === "string" ? written.name : "";
    const name = path.split(".").at(-1) || refuse('The column has no name. Add "name".');
    const parents = this.#parentsOf(path);
    const scope = this.#structAt(parents);
    const declaration = this.#declare(written, name, parents, place);
    const column = this.#reader.read(declaration, scope);
    if (place.hasProblems) return;
    if (
      this.#table.declaredChanges &&
      parents.length > 0 &&
      (usesUpValues(column) || hasForeignKeys([column]))
    )
      refuse(
        'With "changes", a struct takes no new unique field, sequence or foreign key. Add it as a column.',
      );
    this.#evolution.add(parents, column, fieldWithDefaults(declaration));
  }

  #declare(written: unknown, name: string, parents: Field[], place: Place): Declaration {
    const { lastColumnId } = this.#evolution.history;
    const parent = parents.at(-1);
    const outer = parent ? this.#columnOf(parent)!.streamPath : this.#table.place.columnPath;
    // A name that an earlier column had must not bring back that column's values.
    const isTaken = [...this.#reader.declarations.keys()].some(
      ({ streamPath }) => streamPath.join("\n") === [...outer, name].join("\n"),
    );
    const streamPath = isTaken ? [...outer, `#${lastColumnId + 1}`] : outer;
    const declaration = declareColumn(written, { name }, place.underColumn(streamPath));
    assignFieldIds([declaration.field], lastColumnId);
    return declaration;
  }
}

function hasDefaults(members: Declaration[]): boolean {
  return [...walkDeclarations(members)].some(({ keys }) =>
    Object.keys(DEFAULT_KEYS).some((key) => key in keys),
  );
}

/** The table's history, if its spec says anything of Iceberg. It ends at the first step that is refused. */
export function readHistory(
  table: ReadTable,
  reader: ColumnReader,
  overrides: Overrides,
): History | undefined {
  if (table.place.hasProblems || !(table.iceberg || hasDefaults(table.members))) return undefined;
  const place = table.place.underColumn([]).at("iceberg");
  const {
    formatVersion,
    partitionBy = [],
    format = "parquet",
    writeMode,
    history: steps,
  } = table.iceberg ?? {};
  const fields = table.members.map(fieldWithDefaults);
  const evolution = place.attempt(() => new Evolution(table, formatVersion, fields));
  if (!evolution) return undefined;
  place.at("partitionBy").attempt(() => evolution.partition(overrides.partitionBy ?? partitionBy, true));
  const { declaredChanges } = table;
  if (writeMode && !declaredChanges?.keys.updates && !declaredChanges?.keys.deletes)
    place
      .at("writeMode")
      .report('"writeMode" needs "changes" with "updates" or "deletes". Add them, or remove it.');
  else if (writeMode) place.at("writeMode").attempt(() => evolution.chooseWriteMode(writeMode));

  if (!steps && !declaredChanges) evolution.append(table.rowCount, format, []);
  const stepReader = new HistoryReader(table, reader, evolution);
  for (const [index, step] of (steps ?? []).entries()) {
    if (!place.hasProblems) stepReader.read(step, place.at("history", index));
  }
  if (declaredChanges) {
    const { timeline } = declaredChanges;
    place.attempt(() => evolution.commitBatches(timeline, timeline.batches, format));
  }
  if (writeMode === "position-deletes" && evolution.history.formatVersion === 3) {
    place
      .at("writeMode")
      .report('The table is of version 3, which takes no position delete files. Choose "deletion-vectors".');
  }
  if (!place.hasProblems && evolution.history.appends.length === 0) {
    place.at("history").report('The history has no append. Add one, such as {"append": 1000}.');
  }
  return evolution.history;
}
