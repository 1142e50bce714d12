import type { RowRange } from "../batch/row-range.ts";
import type { Batch } from "../batch/vector.ts";
import type { FileReader, SplitCursor } from "../formats/reader.ts";
import type { Field } from "../schema/types.ts";

/** Reads ranges of a file's divisible splits. They mostly come in order, so it keeps its last cursor. */
export class RangeReader {
  readonly #reader: Pick<FileReader, "openCursor">;
  readonly #projection: Field[];
  #last: { split: number; nextRow: number; cursor: SplitCursor } | undefined;

  constructor(reader: Pick<FileReader, "openCursor">, projection: Field[]) {
    this.#reader = reader;
    this.#projection = projection;
  }

  read(split: number, rows: RowRange): AsyncIterable<Batch> {
    if (this.#last?.split !== split || this.#last.nextRow > rows.start) {
      this.close();
      this.#last = { split, nextRow: 0, cursor: this.#reader.openCursor!(split, this.#projection) };
    }
    this.#last.nextRow = rows.start + rows.count;
    return this.#last.cursor.read(rows);
  }

  /** Memory is freed at once, and nothing that fails after that concerns the rows. */
  close(): void {
    this.#last?.cursor.close().catch(() => {});
    this.#last = undefined;
  }
}
