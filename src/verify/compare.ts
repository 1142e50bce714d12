import type { Address } from "../batch/arena.ts";
import { literalAt } from "../batch/literals.ts";
import { splitRows } from "../batch/row-source.ts";
import type { Batch, Vector } from "../batch/vector.ts";
import type { Workspace } from "../batch/workspace.ts";
import { positionList, positionRange } from "../generate/positions.ts";
import { type ColumnPair, type FoundColumn, openColumn } from "./columns.ts";
import { createExcuser } from "./excuse.ts";
import { basesOf, batchRowsOf, ExpectedReader, type ExpectedRows, rowCountOf } from "./expected.ts";
import { countExcuse, type Findings, MOST_SAMPLES, noFindings } from "./findings.ts";
import { hashValues } from "./hash.ts";
import { lossText } from "./losses/registry.ts";
import { MOST_EXAMPLES } from "./report.ts";
import { shortened, textOf } from "./show.ts";

/** A thread keeps no more samples of a column once those it has are this long, since one may be a megabyte. */
const MOST_SAMPLE_LENGTH = 1 << 20;

/** Found rows whose expected rows lie in one table. */
interface Matches {
  table: number;
  count: number;
  /** The uint32 slot of each in the found batch, and its uint64 row number. */
  slots: Address;
  rowNumbers: Address;
}

/** One column of some matches. */
interface Cells {
  column: number;
  expected: Vector;
  found: Vector;
  foundHashes: Address;
}

/** Holds found rows against the expected ones, cell by cell. Hashes tell which cells differ. */
export class Comparer {
  readonly #workspace: Workspace;
  readonly #rows: ExpectedRows;
  readonly #pairs: ColumnPair[];
  readonly #columns: FoundColumn[];
  readonly #reader: ExpectedReader;
  readonly #bases: number[];
  readonly #batchRows: number[];
  #findings!: Findings;
  #sampleLengths!: number[];

  constructor(workspace: Workspace, rows: ExpectedRows, pairs: ColumnPair[]) {
    this.#workspace = workspace;
    this.#rows = rows;
    this.#pairs = pairs;
    this.#columns = pairs.map((pair) => openColumn(workspace, pair));
    this.#reader = new ExpectedReader(workspace, rows);
    this.#bases = basesOf(rows.tables);
    this.#batchRows = rows.tables.map(batchRowsOf);
    this.takeFindings();
  }

  /** Those since the last call. */
  takeFindings(): Findings {
    const findings = this.#findings;
    this.#findings = noFindings(this.#pairs.length);
    this.#sampleLengths = this.#pairs.map(() => 0);
    return findings;
  }

  /** `ordinals` has a uint32 for each row. One that no expected row has makes it an extra row. */
  compare(batch: Batch, ordinals: Address): void {
    const workspace = this.#workspace;
    const { kernels, scratch } = workspace;
    const hashes = this.#columns.map(({ type, apply }, column) =>
      hashValues(workspace, type, apply(batch.columns[column]!)),
    );
    const slots = scratch.allocate(batch.rowCount * 4);
    const rowNumbers = scratch.allocate(batch.rowCount * 8);
    let extraCount = batch.rowCount;
    for (const [table, { firstRow, rowCount }] of this.#rows.tables.entries()) {
      const range = [BigInt(firstRow), rowCount, this.#bases[table]!] as const;
      const matched = kernels.selectOrdinals(ordinals, batch.rowCount, ...range, slots, rowNumbers);
      extraCount -= matched;
      for (const { start, count } of splitRows({ start: 0, count: matched }, this.#batchRows[table]!)) {
        const matches = { table, count, slots: slots + start * 4, rowNumbers: rowNumbers + start * 8 };
        scratch.scoped(() => this.#compareMatches(matches, batch, hashes));
      }
    }
    this.#findings.extraCount += extraCount;
    if (extraCount > 0) this.#showExtraRows(batch, ordinals);
  }

  #rowAt(rowNumbers: Address, index: number): number {
    return Number(this.#workspace.view.getBigUint64(rowNumbers + index * 8, true));
  }

  #compareMatches(matches: Matches, batch: Batch, hashes: Address[]): void {
    const { kernels, scratch } = this.#workspace;
    const { table, count, rowNumbers } = matches;
    const rows = kernels.areConsecutive(rowNumbers, count)
      ? positionRange(this.#rowAt(rowNumbers, 0), count)
      : positionList(rowNumbers, count);
    const names = this.#pairs.map(({ expected }) => expected.name);
    for (const [column, expected] of this.#reader.read(table, rows, names).columns.entries()) {
      const cells = { column, expected, found: batch.columns[column]!, foundHashes: hashes[column]! };
      scratch.scoped(() => this.#compareCells(matches, cells));
    }
  }

  #compareCells({ table, count, slots, rowNumbers }: Matches, cells: Cells): void {
    const workspace = this.#workspace;
    const { column, foundHashes } = cells;
    const { expected: field, accepted } = this.#pairs[column]!;
    const hashes = hashValues(workspace, field.type, cells.expected);
    const unequal = workspace.scratch.allocate(count * 4);
    const unequalCount = workspace.kernels.selectUnequalHashes(hashes, foundHashes, slots, count, unequal);
    const differenceCount =
      accepted.length > 0 ? this.#excuse(slots, cells, unequal, unequalCount) : unequalCount;
    const findings = this.#findings.columns[column]!;
    findings.differenceCount += differenceCount;
    for (let done = 0; done < differenceCount && this.#wantsSamples(column); done++) {
      const index = workspace.uint32At(unequal, done);
      const found = this.#columns[column]!.valueAt(cells.found, workspace.uint32At(slots, index));
      findings.samples.push({ table, row: this.#rowAt(rowNumbers, index), found });
      this.#sampleLengths[column]! += textOf(found).length;
    }
  }

  #wantsSamples(column: number): boolean {
    const { samples } = this.#findings.columns[column]!;
    return samples.length < MOST_SAMPLES && this.#sampleLengths[column]! < MOST_SAMPLE_LENGTH;
  }

  /** Takes the cells that accepted losses excuse out of the list of `unequal` ones. Gives how many are left. */
  #excuse(slots: Address, cells: Cells, unequal: Address, count: number): number {
    const workspace = this.#workspace;
    const { expected: field, accepted } = this.#pairs[cells.column]!;
    const { type } = field;
    const { valueAt } = this.#columns[cells.column]!;
    const excusesOf = createExcuser(type, accepted);
    // A loss that is accepted for several fields counts once in a cell.
    const texts = accepted.map(lossText);
    const counts = texts.map(() => 0);
    const lastCells = texts.map(() => -1);
    const places = new Map(accepted.map((loss, place) => [loss, texts.indexOf(texts[place]!)]));
    let left = 0;
    for (let done = 0; done < count; done++) {
      const index = workspace.uint32At(unequal, done);
      const expected = { type, literal: literalAt(workspace, type, cells.expected, index) };
      const excuses = excusesOf(expected, valueAt(cells.found, workspace.uint32At(slots, index))) ?? [];
      if (excuses.length === 0) workspace.view.setUint32(unequal + 4 * left++, index, true);
      for (const loss of excuses) {
        const place = places.get(loss)!;
        if (lastCells[place] !== index) counts[place]!++;
        lastCells[place] = index;
      }
    }
    for (const [place, excused] of counts.entries()) {
      if (excused > 0) countExcuse(this.#findings.columns[cells.column]!, texts[place]!, excused);
    }
    return left;
  }

  #showExtraRows({ rowCount, columns }: Batch, ordinals: Address): void {
    const { extraRows } = this.#findings;
    const expectedCount = rowCountOf(this.#rows.tables);
    for (let slot = 0; slot < rowCount && extraRows.length < MOST_EXAMPLES; slot++) {
      if (this.#workspace.uint32At(ordinals, slot) < expectedCount) continue;
      const members = this.#pairs.map(({ expected }, column) => {
        const value = this.#columns[column]!.valueAt(columns[column]!, slot);
        return `${JSON.stringify(expected.name)}:${textOf(value)}`;
      });
      extraRows.push(shortened(`{${members.join(",")}}`));
    }
  }
}
