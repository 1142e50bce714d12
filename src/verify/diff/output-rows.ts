import type { Address } from "../../batch/arena.ts";
import { vectorOfLiterals } from "../../batch/literals.ts";
import { type Selection, selectionOf, take } from "../../batch/select.ts";
import { ALL_VALID, type Batch, fixedVector, type Vector } from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { loosened } from "../../scan/files/expected-types.ts";
import type { OpenSource, ScanPlan } from "../../scan/scan.ts";
import { type DataType, type Field, type Literal, STRING } from "../../schema/types.ts";
import { recipeOf, type ThreadContext } from "../../threads/recipe.ts";
import {
  readRuns,
  type SharedSpillFile,
  type Spill,
  type SpilledColumn,
  spillVector,
} from "../../write/scanned/spill.ts";
import type { ColumnPair } from "../cells/columns.ts";
import type { Unjoined } from "./row-findings.ts";
import type { SideName } from "./side.ts";

// The rows that differ are spilled as they are found, and then read as a table of their own.

export interface OutputBlock {
  count: number;
  columns: SpilledColumn[];
}

const STATUSES: Record<Exclude<Unjoined, "unmatched">, string> = {
  nullKey: "null-key",
  repeated: "repeated-key",
  doubled: "doubled",
  copy: "doubled",
};

/** Each side is a struct, since the two may give a column different types. */
function outputFields(pairs: ColumnPair[]): Field[] {
  const structOf = (name: string, side: SideName): Field => {
    const fields = loosened(pairs.map((pair) => ({ ...pair[side], name: pair.expected.name })));
    return { name, type: { kind: "struct", fields }, nullable: true };
  };
  const status = { name: "status", type: STRING, nullable: false };
  // Few formats hold a struct without fields.
  return pairs.length === 0
    ? [status]
    : [status, structOf("expected", "expected"), structOf("target", "found")];
}

/** One thread's means to spill the rows that differ. */
export class OutputWriter {
  readonly #workspace: Workspace;
  readonly #file: SharedSpillFile;
  readonly #fields: Field[];

  constructor(workspace: Workspace, file: SharedSpillFile, pairs: ColumnPair[]) {
    this.#workspace = workspace;
    this.#file = file;
    this.#fields = outputFields(pairs);
  }

  writeUnjoined(side: SideName, kind: Unjoined, rows: Batch, selection: Selection): OutputBlock {
    const status = kind === "unmatched" ? { expected: "lost", found: "extra" }[side] : STATUSES[kind];
    return this.#workspace.scratch.scoped(() =>
      this.#write(status, selection.count, { [side]: this.#structOf(rows, selection) }),
    );
  }

  /** For each found row, `ordinals` has the uint32 slot of its expected row, and `differs` has a byte. */
  writeChanged(expected: Batch, found: Batch, ordinals: Address, differs: Address): OutputBlock | undefined {
    const workspace = this.#workspace;
    const changed = selectionOf(workspace, differs, found.rowCount);
    const { count } = changed;
    if (count === 0) return undefined;
    const partners = take(workspace, fixedVector(ordinals, 4, found.rowCount), changed);
    return this.#write("changed", count, {
      expected: this.#structOf(expected, { indices: partners.values, count }),
      found: this.#structOf(found, changed),
    });
  }

  #structOf({ columns }: Batch, selection: Selection): Vector {
    const fields = columns.map((vector) => take(this.#workspace, vector, selection));
    return { kind: "struct", length: selection.count, validity: ALL_VALID, fields };
  }

  #repeated(type: DataType, literal: Literal, count: number): Vector {
    const workspace = this.#workspace;
    const indices = workspace.filled(count * 4, 0);
    return take(workspace, vectorOfLiterals(workspace, type, [literal]), { indices, count });
  }

  #write(status: string, count: number, { expected, found }: Partial<Record<SideName, Vector>>): OutputBlock {
    const given = [undefined, expected, found];
    const vectors = this.#fields.map(
      ({ type }, column) => given[column] ?? this.#repeated(type, column === 0 ? status : null, count),
    );
    return { count, columns: vectors.map((vector) => spillVector(this.#workspace, this.#file, vector)) };
  }
}

interface OutputSource {
  spill: Spill;
  fields: Field[];
  byteLength: number;
}

/** A scan of the rows that were spilled. */
export function planOutput(file: SharedSpillFile, written: OutputBlock[], pairs: ColumnPair[]): ScanPlan {
  const { descriptor, location, length } = file;
  let end = 0;
  const blocks = written.map((block) => {
    end += block.count;
    return { ...block, start: end - block.count };
  });
  const fields = outputFields(pairs);
  const byteLength = Number(length[0]);
  const source = recipeOf("differingRows", { spill: { descriptor, location, blocks }, fields, byteLength });
  return {
    scan: { fields, readFields: fields, trustsIds: false, text: {} },
    files: [{ source, name: "the rows that differ", byteLength }],
  };
}

/** It is only ever read whole, so it takes no projection. */
export async function openSource(
  { workspace }: ThreadContext,
  { spill, fields, byteLength }: OutputSource,
): Promise<OpenSource> {
  const { blocks } = spill;
  const last = blocks.at(-1);
  const rowBytes = last ? byteLength / (last.start + last.count) : 0;
  const reader: OpenSource["reader"] = {
    fields,
    splits: blocks.map(({ count }) => ({ rowCount: count, byteLength: count * rowBytes })),
    async *read(split) {
      const block = blocks[split]!;
      const columns = fields.map((_, column) => readRuns(workspace, spill, column, [block]));
      yield { rowCount: block.count, columns };
    },
  };
  return { reader, close() {} };
}
