import { Workspace } from "../../batch/workspace.ts";
import type { OpenScan } from "../../scan/open-scan.ts";
import { runScan } from "../../scan/run.ts";
import { WorkerPool } from "../../threads/pool.ts";
import { hashAlike } from "../cells/conform.ts";
import { type ExpectedPlan, ordinalCountOf } from "../expected/expected.ts";
import { addFindings, type Findings, noFindings } from "../match/findings.ts";
import { MOST_LEDGER_ROWS } from "../match/ledger.ts";
import { narrowed } from "../match/passes.ts";
import type { VerifyOptions } from "../options.ts";
import { pairFields } from "../pair-columns.ts";

/** How often each ordinal was found: a bit for the first time, and a count for the few that come again. */
export class OrdinalCounts {
  readonly #bits: Uint8Array;
  readonly #repeats: Map<number, number>;

  constructor(bits: Uint8Array, repeats = new Map<number, number>()) {
    this.#bits = bits;
    this.#repeats = repeats;
  }

  clone(): OrdinalCounts {
    return new OrdinalCounts(this.#bits.slice(), new Map(this.#repeats));
  }

  get(ordinal: number): number {
    const isFound = ordinal >= 0 && (this.#bits[ordinal >>> 3]! >> (ordinal & 7)) & 1;
    return isFound ? 1 + (this.#repeats.get(ordinal) ?? 0) : 0;
  }

  set(ordinal: number, count: number): void {
    if (count > 0) this.#bits[ordinal >>> 3]! |= 1 << (ordinal & 7);
    else this.#bits[ordinal >>> 3]! &= ~(1 << (ordinal & 7));
    if (count > 1) this.#repeats.set(ordinal, count - 1);
    else this.#repeats.delete(ordinal);
  }

  /** Those that were found, in ascending order. */
  *ordinals(): Generator<number> {
    for (let byte = 0; byte < this.#bits.length; byte++) {
      for (let bit = 0; this.#bits[byte]! >> bit; bit++)
        if ((this.#bits[byte]! >> bit) & 1) yield byte * 8 + bit;
    }
  }
}

export interface KeyCounts {
  key: string;
  foundCount: number;
  counts: OrdinalCounts;
  /** Of the key column alone. */
  findings: Findings;
  /** Whether the target holds the key in a type whose values compare with the spec's as they are. */
  keepsType: boolean;
}

/** Reads the target's key alone. `undefined` if it has none that leads back to row numbers. */
export async function countKeys(
  { pool: { openers }, plan: whole }: OpenScan,
  rows: ExpectedPlan,
  options: VerifyOptions,
): Promise<KeyCounts | undefined> {
  const ordinalCount = ordinalCountOf(rows);
  if (whole.lines || ordinalCount > MOST_LEDGER_ROWS) return undefined;
  // An earlier pass may have closed the scan's own pool.
  const pool = new WorkerPool(openers, options);
  try {
    const expected = await pool.contextFor(new Workspace(pool.kernels)).open(rows.recipe);
    const paired = pairFields(whole, rows, { ignoreColumns: options.ignoreColumns }, () => false);
    const [pair] = rows.keys
      .filter((name) => expected.inverseOf(name))
      .flatMap((name) => paired.filter((each) => each.expected.name === name));
    if (!pair) return undefined;

    const counts = new OrdinalCounts(new Uint8Array(Math.ceil(ordinalCount / 8)));
    const findings = noFindings(1);
    function enter(bytes: Uint8Array): void {
      const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
      for (let offset = 0; offset < bytes.length; offset += 4) {
        const ordinal = view.getUint32(offset, true);
        if (ordinal < ordinalCount) counts.set(ordinal, counts.get(ordinal) + 1);
      }
    }
    const plan = { ...narrowed(whole, [pair]), audit: undefined };
    const foundCount = await runScan(
      pool,
      plan,
      {
        kind: "compareRows",
        setup: { scan: plan.scan, rows, pairs: [pair], finder: { by: "key", column: 0 } },
        receive: (more, ordinals) => (more ? addFindings(findings, more) : enter(ordinals)),
      },
      options,
    );
    const keepsType =
      pair.found.type.kind === pair.expected.type.kind || hashAlike(pair.expected.type, pair.found.type);
    return { key: pair.expected.name, foundCount, counts, findings, keepsType };
  } finally {
    await pool.close();
  }
}
