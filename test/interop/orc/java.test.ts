import { beforeAll, describe, expect, it } from "vitest";
import { walkFields } from "../../../src/schema/traverse.ts";
import { type DataType, isText, type Literal } from "../../../src/schema/types.ts";
import { CASES } from "../../orc/cases.ts";
import { type ColumnSlots, slotsOf, sortedValues } from "../../orc/stored-values.ts";
import { type Exact, exactOf, expectSameColumns } from "../../support/exact-values.ts";
import { runJava } from "../../support/java.ts";
import { useFolder } from "../../support/test-folder.ts";
import { copiesOf, expectReads, JAVA_DEPENDENCIES, type SavedFile, saveCases } from "./outside.ts";

interface Report {
  error?: string;
  columns: Exact[][];
  types: { name: string; attributes: Record<string, string> }[];
  parts: { start: number; count: number; columns: unknown[] }[];
  /** Of seeks and search arguments. */
  faults: string[];
  skipped: number;
}

const COPY_OPTIONS: Record<string, string>[] = [
  {
    "orc.write.format": "0.11",
    "orc.compress": "SNAPPY",
    "orc.compress.size": "300",
    "orc.buffer.size.enforce": "true",
  },
  {
    "orc.encoding.strategy": "COMPRESSION",
    "orc.compression.strategy": "COMPRESSION",
    "orc.compress": "LZ4",
  },
];
const LONGEST_EXTREME = 1024;

function sumOf(values: bigint[]): bigint {
  return values.reduce((sum, value) => sum + value, 0n);
}

/** In the order in which Orc.java reports them. */
function measuresOf(type: DataType, values: Literal[]): Literal[] {
  if (type.kind === "struct") return [];
  if (type.kind === "boolean") return [BigInt(values.filter(Boolean).length)];
  const lengths = () =>
    values.map((value) => BigInt(isText(type) ? Buffer.byteLength(value as string) : (value as []).length));
  if (values[0] instanceof Uint8Array) return [sumOf(lengths())];
  const isCollection = type.kind === "list" || type.kind === "map";
  const sorted = sortedValues(isCollection ? lengths() : values);
  const ends = [sorted[0] ?? Number.NaN, sorted.at(-1) ?? Number.NaN];
  if (isCollection) return [...ends, sumOf(lengths())];
  if (isText(type)) {
    return [
      ...ends.map((end) => (Buffer.byteLength(end as string) > LONGEST_EXTREME ? null : end)),
      sumOf(lengths()),
    ];
  }
  if (type.kind === "float") return ends.map((end) => (end as number) + 0);
  const isInteger = type.kind === "time" || (type.kind === "int" && (type.signed || type.bits < 64));
  if (!isInteger) return ends;
  const sum = sumOf(values as bigint[]);
  return [...ends, BigInt.asIntN(64, sum) === sum ? sum : null];
}

function statisticsOf({ type, slots }: ColumnSlots) {
  const values = slots.filter((slot) => slot !== null);
  const measures = values.length > 0 ? measuresOf(type, values).map(exactOf) : [];
  return { count: values.length, hasNull: values.length < slots.length, measures };
}

describe("Apache ORC for Java", () => {
  const folder = useFolder();
  let files: SavedFile[];
  let reports: Report[];
  const reportOf = (name: string) => reports[CASES.findIndex((each) => each.name === name)]!;

  beforeAll(async () => {
    files = await saveCases(folder.path);
    const input = JSON.stringify(files.map(({ path }) => ({ path, copies: copiesOf(path, COPY_OPTIONS) })));
    const program = { source: "test/interop/orc/Orc.java", dependencies: JAVA_DEPENDENCIES };
    reports = JSON.parse(await runJava(program, [], { input }));
  });

  describe.each(CASES.map(({ name }, index) => ({ name, index })))("$name", ({ index }) => {
    it("reads the values and ids, also by seeks and search arguments", () => {
      const { fields, columns } = files[index]!;
      const report = reports[index]!;
      expect(report.error).toBeUndefined();
      expectSameColumns(fields, report.columns, columns);
      expect(report.faults).toEqual([]);
      expect(report.types.map(({ attributes }) => attributes)).toMatchObject(
        [...walkFields(fields)].map(({ field }) => ({
          ...(field.id !== undefined && { "iceberg.id": String(field.id) }),
          "iceberg.required": String(!field.nullable),
        })),
      );
    });

    it("finds exact statistics for the file, the stripes and the row groups", () => {
      const { fields, columns } = files[index]!;
      expect(reports[index]!.parts[0]!.count).toBe(columns[0]!.length);
      for (const { start, count, columns: stated } of reports[index]!.parts) {
        const stored = fields.flatMap((field, column) =>
          slotsOf(field, columns[column]!.slice(start, start + count)),
        );
        expect(stated, `${count} rows from ${start}`).toEqual(stored.map(statisticsOf));
      }
    });

    it("writes what lakeproof reads", async () => {
      const { path, columns } = files[index]!;
      for (const copy of Object.keys(copiesOf(path, COPY_OPTIONS))) await expectReads(copy, columns);
    });
  });

  it("skips row groups by their statistics", () => {
    expect(reportOf("default options").parts.map(({ count }) => count)).toEqual([
      25_000, 25_000, 10_000, 10_000, 5000,
    ]);
    expect(reportOf("default options").skipped).toBeGreaterThanOrEqual(40_000);
  });

  it.each([
    ["int8", "tinyint", {}],
    ["uint32", "bigint", { "lakeproof.type": "uint32" }],
    ["uint64", "decimal(20,0)", { "lakeproof.type": "uint64" }],
    ["uuid", "binary", { "iceberg.binary-type": "UUID" }],
    ["fixed(7)", "binary", { "iceberg.binary-type": "FIXED", "iceberg.length": "7" }],
    ["geography", "binary", { "iceberg.binary-type": "GEOGRAPHY" }],
    ["time(us)", "bigint", { "iceberg.long-type": "TIME" }],
    ["timestamp(ns)", "timestamp", { "iceberg.timestamp-unit": "NANOS" }],
    ["timestamptz(us)", "timestamp with local time zone", { "iceberg.timestamp-unit": "MICROS" }],
  ])("sees %s as %s", (column, name, attributes) => {
    const index = files[0]!.fields.findIndex((field) => field.name === column);
    expect(reports[0]!.types[index]).toMatchObject({ name, attributes });
  });
});
