import { ENGINE_NAMES, formatFigure, READER_CAVEAT, tablesOf } from "../jobs/bench/tables.ts";
import type { FileBenchResult, SpecBenchResult, Spread } from "../jobs/bench/types.ts";
import { harmless, TextTable } from "../jobs/cat/text-table.ts";
import { countOf, formatBytes, formatCount } from "./units.ts";

const LABEL_WIDTH = 15;

function factLines(facts: Record<string, string | null | undefined>): string[] {
  return Object.entries(facts).flatMap(([label, text]) =>
    text ? label.padEnd(LABEL_WIDTH) + harmless(text) : [],
  );
}

function bytesOf(bytes: number | null): string | null {
  return bytes === null ? null : formatBytes(bytes);
}

function spreadTable(result: FileBenchResult): string {
  const readers = result.readerMs ?? [];
  const figures: [string, Spread | null][] = [
    ["wall ms", result.wallMs],
    ["CPU ms", result.cpuMs],
    ["ns per row", result.nsPerRow],
    ["Gbit/s read", result.readGbitPerSecond],
    ["Gbit/s decoded", result.decodedGbitPerSecond],
    ...readers.map((spread, index): [string, Spread] => [`reader ${index + 1} ms`, spread]),
  ];
  const rows = figures.flatMap(([name, spread]) =>
    spread ? [[name, ...[spread.median, spread.min, spread.max].map(formatFigure)]] : [],
  );
  const headings = ["median", "min", "max"].map((name) => ({ name, isNumber: true }));
  return new TextTable([{ name: countOf(result.runs, "run") }, ...headings]).format(rows).trimEnd();
}

export function describeTest(result: FileBenchResult): string {
  const { test, engine, parallel, checksum, written } = result;
  const facts = factLines({
    test: `${test}, by ${ENGINE_NAMES[engine]} with ${countOf(parallel, "reader")}`,
    input: `${countOf(result.files, "file")}, ${formatBytes(result.bytes)}`,
    where: result.where,
    columns: checksum && formatCount(result.columns),
    rows: checksum && formatCount(result.rows),
    checksum,
    "bytes read": bytesOf(result.bytesRead),
    "bytes decoded": bytesOf(result.bytesDecoded),
    written: written && `${written.path}, ${formatBytes(written.bytes)}`,
  });
  const hasIdleReader = result.readerMs?.at(-1)?.max === 0;
  const notes = hasIdleReader
    ? ["", "Some readers had no work: the input has too few parts to share out."]
    : [];
  return [...facts, "", spreadTable(result), ...notes].join("\n");
}

export function describeComparison(result: SpecBenchResult): string {
  const { table, rows, columns, storage, parallel, runs, checksum, notes } = result;
  const facts = factLines({
    table: `${table}, ${countOf(rows, "row")} of ${countOf(columns, "column")}`,
    measured: `on ${storage} with ${countOf(parallel, "thread")} and a warm cache; medians of ${countOf(runs, "run")}`,
    checksum: `${checksum} in every format`,
  });
  const tables = tablesOf(result).map(
    ({ title, headings, rows }) => `${harmless(title)}\n${new TextTable(headings).format(rows)}`,
  );
  return [...facts, "", ...tables, ...notes.map(harmless), READER_CAVEAT].join("\n");
}
