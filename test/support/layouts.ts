import { Workspace } from "../../src/batch/workspace.ts";
import { encodeFile } from "../../src/formats/encode-file.ts";
import { appliesTo, canCombine, type Layout, optionsOfLayouts } from "../../src/formats/layout.ts";
import { createWriter, FORMATS } from "../../src/formats/registry.ts";
import { createGenerator, shapeOf } from "../../src/generate/generator.ts";
import type { FileFormat } from "../../src/schema/writer-options.ts";
import type { Table } from "../../src/spec/dataset.ts";
import { type ColumnSpec, loadDataset, type Spec } from "../../src/spec/load.ts";
import { hardValuesOf, PRIMITIVE_TYPES } from "./hard-values.ts";

const REQUIRED = { repetition: "REQUIRED" } as const;
const solidList = (element: ColumnSpec): ColumnSpec => ({
  type: "list",
  length: { min: 0, max: 5 },
  element: { ...element, ...REQUIRED },
});

/** ORC has no place for the last second of 1969, nor in a writer's time zone for the year 1. */
function heldValuesOf(type: string): string[] | undefined {
  return hardValuesOf(type)?.filter(
    (value) => !type.startsWith("timestamp") || !/^(1969-12-31T23:59:59|0001)/.test(value),
  );
}

/** Something for every layout to change. */
export const LAYOUT_COLUMNS: ColumnSpec[] = [
  ...PRIMITIVE_TYPES.map((type) => ({
    name: type.replace(/\W+/g, "_"),
    type,
    nullRatio: 0.2,
    fixedValues: heldValuesOf(type),
  })),
  { name: "rising", type: "int64", ...REQUIRED, sequence: { start: -7, step: 3 } },
  { name: "falling", type: "int32", ...REQUIRED, sequence: { start: 9, step: -1 } },
  { name: "steps", type: "int32", fixedValues: [7, 7, 7, 7, 8, 10, 50, 900, 3, 2, -70_000, 1] },
  // Around the changes of Los Angeles' clocks, and on both sides of 1970 there.
  {
    name: "seasons",
    type: "timestamp(us)",
    fixedValues: [
      ...["2024-03-10T01:59:59.5", "2024-03-10T03:00:00", "2024-11-03T01:30:00", "2024-11-03T02:00:00"],
      ...[
        "1969-12-31T15:00:00.25",
        "1969-12-31T17:00:00",
        "1950-07-01T12:00:00.000001",
        "2100-07-01T00:00:00",
      ],
    ],
  },
  { name: "few", type: "string", set: ["alpha", "beta", "gamma"] },
  { name: "absent", type: "int32", nullRatio: 1 },
  { name: "texts", type: "list<string>", element: { nullRatio: 0.3 } },
  { name: "solid", ...REQUIRED, ...solidList({ type: "int32" }) },
  { name: "matrix", ...solidList(solidList({ type: "int64" })) },
  { name: "points", ...REQUIRED, ...solidList({ type: "struct<x:double,y:string>" }) },
  { name: "singles", ...solidList({ type: "struct<only:int32>" }) },
  { name: "lookup", type: "map<string,list<int32>>", value: { nullRatio: 0.3 } },
  { name: "nest", type: "struct<a:date,b:struct<c:decimal(9,2)>>" },
];

export interface LayoutCase {
  name: string;
  /** The layout of that name, and those that it needs. */
  layouts: Layout[];
}

export async function layoutCasesOf(format: FileFormat): Promise<LayoutCase[]> {
  const all: Layout[] = (await FORMATS[format].layouts!()).LAYOUTS;
  return all.map((layout) => ({
    name: layout.name,
    layouts: [layout, ...all.filter(({ name }) => layout.needs?.includes(name))],
  }));
}

/** The pairs of cases that one file can have. */
export function pairsOf(cases: LayoutCase[]): LayoutCase[] {
  return cases
    .flatMap((first, index) =>
      cases.slice(index + 1).map((second) => ({
        name: `${first.name} with ${second.name}`,
        layouts: [...new Set([...first.layouts, ...second.layouts])],
      })),
    )
    .filter(({ layouts }) => canCombine(layouts));
}

async function tableOf(format: FileFormat, spec: Spec): Promise<Table> {
  return (await loadDataset(spec, { format })).tables[0]!;
}

/** A table of the columns that any of the layouts changes and all can hold, with the options of the layouts. */
export async function tableInLayouts(
  format: FileFormat,
  layouts: Layout[],
  { columns = LAYOUT_COLUMNS, numRows = 24 } = {},
): Promise<Table> {
  const all = await tableOf(format, { name: "layout", numRows, columns });
  const kept = columns.filter((_, index) => {
    const { field } = all.columns[index]!;
    return (
      layouts.some((layout) => appliesTo(layout, field)) &&
      layouts.every((layout) => !layout.restricts || appliesTo(layout, field))
    );
  });
  const table = await tableOf(format, { name: "layout", numRows, columns: kept });
  return { ...table, writerOptions: optionsOfLayouts(format, layouts, shapeOf(table).fields) };
}

export async function bytesOfTable(format: FileFormat, table: Table): Promise<Buffer> {
  const workspace = new Workspace();
  const { name, seed, writerOptions: options } = table;
  const writer = await createWriter(format, workspace, { ...shapeOf(table), name, seed, options });
  return encodeFile(workspace, writer, createGenerator(workspace, table), table.rowCount);
}
