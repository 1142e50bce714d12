import type { Arena } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { damaged } from "../../damaged.ts";
import { ENCODINGS, type StreamName } from "../enums.ts";
import { type Coding, Decoder } from "./decoder.ts";
import type { StoredColumn } from "./schema.ts";
import type { OpenStripe } from "./stripe.ts";
import { Window } from "./windows.ts";

const LONGEST_BYTE_RUN = 130;
const LONGEST_INTEGER_RUN = 512;

/** Opens the streams of one column in one stripe. A missing stream is an empty one. */
export class ColumnStreams {
  readonly workspace: Workspace;
  /** Lasts as long as the stripe is read. */
  readonly arena: Arena;
  readonly stripe: OpenStripe;
  readonly column: StoredColumn;
  /** The column as messages name it. */
  readonly name: string;

  constructor(stripe: OpenStripe, column: StoredColumn) {
    this.workspace = stripe.workspace;
    this.arena = stripe.arena;
    this.stripe = stripe;
    this.column = column;
    this.name = column.path.length > 0 ? `column ${column.path.join(".")}` : "the root";
  }

  get encoding(): { isV2: boolean; dictionarySize?: number } {
    const stated = this.stripe.footer.columns?.[this.column.id];
    const encoding = stated && ENCODINGS[stated.kind ?? 0];
    if (!encoding) throw damaged(`${this.name} has no known encoding`);
    const dictionarySize = encoding.startsWith("DICTIONARY") ? (stated.dictionarySize ?? 0) : undefined;
    return { isV2: encoding.endsWith("_V2"), dictionarySize };
  }

  has(stream: StreamName): boolean {
    return this.stripe.windowOf(this.column.id, stream) !== undefined;
  }

  plainBytes(stream: StreamName): Decoder {
    return this.#open(stream, { width: 1, runLength: 1, decode: this.workspace.kernels.copyOrcBytes });
  }

  bytes(stream: StreamName): Decoder {
    const { decodeOrcBytes } = this.workspace.kernels;
    const decode: Coding["decode"] = (input, wanted, out) => decodeOrcBytes(input, wanted, out, false);
    return this.#open(stream, { width: 1, runLength: LONGEST_BYTE_RUN, decode });
  }

  flags(stream: StreamName): Decoder {
    const { decodeOrcBytes } = this.workspace.kernels;
    const decode: Coding["decode"] = (input, wanted, out) => decodeOrcBytes(input, wanted, out, true);
    return this.#open(stream, { width: 1, runLength: LONGEST_BYTE_RUN * 8, decode });
  }

  integers(stream: StreamName, width: number, signed: boolean, isV2 = this.encoding.isV2): Decoder {
    const { decodeOrcIntegers } = this.workspace.kernels;
    const decode: Coding["decode"] = (input, wanted, out) =>
      decodeOrcIntegers(input, wanted, out, width, isV2, signed);
    return this.#open(stream, { width, runLength: LONGEST_INTEGER_RUN, decode });
  }

  varints(stream: StreamName, width: number): Decoder {
    const { decodeOrcDecimals } = this.workspace.kernels;
    const decode: Coding["decode"] = (input, wanted, out) => decodeOrcDecimals(input, wanted, out, width);
    return this.#open(stream, { width, runLength: 1, decode });
  }

  #open(stream: StreamName, coding: Coding): Decoder {
    const source = this.stripe.windowOf(this.column.id, stream) ?? new Window(this.workspace, this.arena);
    return new Decoder(this.workspace, this.arena, source, coding, `the ${stream} stream of ${this.name}`);
  }
}
