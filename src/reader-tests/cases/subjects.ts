import { literalsOf } from "../../batch/literals.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { createGenerator } from "../../generate/generator.ts";
import { childrenOf, walkFields, withChildren } from "../../schema/traverse.ts";
import { parseType, typeName } from "../../schema/type-syntax.ts";
import type { Field, Literal } from "../../schema/types.ts";
import type { Table } from "../../spec/dataset.ts";
import { snapshotTables } from "../../spec/history/snapshots.ts";
import type { TestedFormat } from "../types.ts";
import { bareField } from "./sample.ts";

/** A column to test a reader with. */
export interface Subject {
  field: Field;
  /** Whether it stands for its family where there is no time for all. */
  isMain: boolean;
  /** Some values of a spec's column. */
  examples: Literal[];
}

const EXAMPLE_ROWS = 12;

// Each format gets the types that it has of its own. A star marks the main ones.
const EVERYWHERE = `*int64 *int32 *double float *boolean *decimal(9,2) decimal(18,6) *decimal(38,10) *string *binary
  *date *timestamptz(us) *timestamp(ns) *list<int64> list<string> list<list<int32>> *struct<a:int64,b:string>
  *map<string,int64> list<struct<a:int32,b:double>> struct<a:struct<b:double>,l:list<int32>>`;
const BESIDE_ORC = "fixed(4) *uuid time(us) timestamp(us)";
const TYPES: Record<TestedFormat, string> = {
  parquet: `${EVERYWHERE} ${BESIDE_ORC} int8 int16 uint8 uint16 *uint32 uint64 float16 decimal(4,1) decimal(20,2)
    enum json bson geometry variant time(ms) time(ns) timetz(us) timestamp(ms) timestamptz(ms) timestamptz(ns)
    map<int32,list<boolean>> list<decimal(38,10)> struct<a:date,b:decimal(9,2),c:boolean> map<string,struct<a:binary>>
    null list<null>`,
  orc: `${EVERYWHERE} int8 int16 map<int32,list<boolean>>`,
  avro: `${EVERYWHERE} ${BESIDE_ORC} time(ms) timestamp(ms) timestamptz(ms) timestamptz(ns)`,
  iceberg: `${EVERYWHERE} ${BESIDE_ORC}`,
};

function required(field: Field): Field {
  const children = childrenOf(field.type).map(required);
  return { ...field, nullable: false, type: withChildren(field.type, children) };
}

export function builtInSubjects(format: TestedFormat): Subject[] {
  const fieldOf = (type: string): Field => ({ name: "c", type: parseType(type), nullable: true });
  const optional = TYPES[format]
    .split(/\s+/)
    .map((word) => ({ field: fieldOf(word.replace("*", "")), isMain: word.startsWith("*"), examples: [] }));
  // Without nulls there are no definition levels, and lists have further forms.
  const others = ["int64", "string", "list<int32>", "list<struct<a:int32,b:string>>", "list<struct<a:int32>>"]
    .map((type) => required(fieldOf(type)))
    .concat({ ...required(fieldOf("list<int64>")), nullable: true });
  return [...optional, ...others.map((field) => ({ field, isMain: false, examples: [] }))];
}

/** The columns of a spec's tables, each shape once. */
export function subjectsOfSpec(workspace: Workspace, tables: Table[], format: TestedFormat): Subject[] {
  const subjects = new Map<string, Subject>();
  for (const table of format === "iceberg" ? tables.map((each) => snapshotTables(each).at(-1)!) : tables) {
    const generator = createGenerator(workspace, table);
    for (const [index, column] of table.columns.entries()) {
      const field = bareField(column.field);
      const nullable = Array.from(walkFields([field]), (visited) => visited.field.nullable);
      const shape = `${typeName(field.type)} ${nullable}`;
      if (subjects.has(shape)) continue;
      const examples = workspace.scratch.scoped(() =>
        literalsOf(workspace, field.type, generator.read(index, table.firstRow, EXAMPLE_ROWS)),
      );
      subjects.set(shape, { field, isMain: true, examples: examples.filter((value) => value !== null) });
    }
  }
  return [...subjects.values()];
}
