import { option } from "../../../base/options.ts";
import type { RowRange } from "../../../batch/row-range.ts";
import type { GenerateOptions, GenerateResult } from "../../../write/options.ts";
import type { RowPlan } from "../../../write/row-plan.ts";
import { Tally } from "../../../write/tally.ts";
import { type Delivery, DeliveryError, isOpenEnded } from "./options.ts";

/** Counts the rows of a run as they are sent and acknowledged, both in order. */
export class DeliveryTracker {
  readonly #table: RowPlan;
  readonly #rows: RowRange;
  readonly #options: GenerateOptions;
  readonly #tally: Tally;
  #sent = 0;
  #acknowledged = 0;

  constructor(table: RowPlan, rows: RowRange, options: GenerateOptions) {
    this.#table = table;
    this.#rows = rows;
    this.#options = options;
    this.#tally = new Tally(rows.count, options.onProgress);
  }

  get delivery(): Delivery {
    const rowCount = this.#acknowledged;
    return { rowCount, nextRow: this.#rows.start + rowCount, doubtfulRows: this.#sent - rowCount };
  }

  get isComplete(): boolean {
    return this.#acknowledged === this.#rows.count;
  }

  /** The options that send the rest. */
  get resumption(): string {
    if (this.#table.whyNotResumable) return this.#table.whyNotResumable;
    const { rowCount, nextRow } = this.delivery;
    const { shard, scale } = this.#options;
    const count = isOpenEnded(this.#options) ? "" : ` ${option("rowCount", this.#rows.count - rowCount)}`;
    const replaced = [shard && option("shard"), scale && option("scale")].filter(Boolean).join(" and ");
    return `To go on, pass ${option("startRow", nextRow)}${count}${replaced && ` in place of ${replaced}`}.`;
  }

  addSent({ count }: RowRange): void {
    this.#sent += count;
  }

  addAcknowledged(rows: RowRange, byteLength: number): void {
    this.#acknowledged += rows.count;
    this.#tally.addBytes(byteLength, rows);
  }

  resultAt(path: string): GenerateResult {
    const { rowCount, nextRow } = this.delivery;
    const { byteLength } = this.#tally.result;
    return { files: [{ path, rowCount, byteLength }], rowCount, byteLength, nextRow };
  }

  failure(cause: unknown): DeliveryError {
    const { rowCount, doubtfulRows } = this.delivery;
    const lines = [
      cause instanceof Error ? cause.message : String(cause),
      `Rows acknowledged: ${rowCount}. ${this.resumption}`,
    ];
    if (doubtfulRows > 0) {
      lines.push(
        `Up to ${doubtfulRows} of the rows that follow may have arrived too, and would then be there twice.`,
      );
    }
    return new DeliveryError(lines.join("\n"), this.delivery, cause);
  }
}
