import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openReader } from "../../../src/formats/orc/reader.ts";
import { type Field, type Literal, TICKS_PER_SECOND } from "../../../src/schema/types.ts";
import { CASES } from "../../orc/cases.ts";
import type { OrcFile } from "../../orc/files.ts";
import { exactOf, expectSameColumns } from "../../support/exact-values.ts";
import { readColumns } from "../../support/mutate.ts";
import { mapLeaves } from "../../support/parquet/written-file.ts";

export const JAVA_DEPENDENCIES = [
  "org.apache.orc:orc-core:2.1.2",
  "org.apache.hive:hive-storage-api:2.8.1",
  "com.google.protobuf:protobuf-java:3.25.8",
  "org.apache.hadoop:hadoop-client-api:3.4.1",
  "org.apache.hadoop:hadoop-client-runtime:3.4.1",
  "com.google.code.gson:gson:2.11.0",
];

/** Outside readers give every timestamp in nanoseconds. */
export function inNanoseconds(fields: Field[], columns: Literal[][]): Literal[][] {
  const convert = ({ type }: Field, value: Literal) =>
    type.kind === "timestamp"
      ? (value as bigint) * (TICKS_PER_SECOND.ns / TICKS_PER_SECOND[type.unit])
      : value;
  return columns.map((values, index) => values.map((value) => mapLeaves(fields[index]!, value, convert)));
}

export interface SavedFile extends OrcFile {
  path: string;
}

/** Writes every case. Its columns are as outside readers should give them. */
export async function saveCases(folder: string): Promise<SavedFile[]> {
  const files: SavedFile[] = [];
  for (const [index, { write }] of CASES.entries()) {
    const file = await write();
    const path = join(folder, `${index}.orc`);
    writeFileSync(path, file.bytes);
    files.push({ ...file, path, columns: inNanoseconds(file.fields, file.columns) });
  }
  return files;
}

/** Where another writer puts its copies of a file, with the options for each. */
export function copiesOf<Options>(path: string, options: Options[]): Record<string, Options> {
  return Object.fromEntries(options.map((each, index) => [`${path}.${index}`, each]));
}

export async function expectReads(path: string, expected: Literal[][]): Promise<void> {
  const { fields, columns } = await readColumns(openReader, readFileSync(path));
  expectSameColumns(
    fields,
    inNanoseconds(fields, columns).map((values) => values.map(exactOf)),
    expected,
  );
}
