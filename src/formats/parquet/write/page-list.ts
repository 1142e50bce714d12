import type { ArenaMark, Span } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { Page } from "./pages.ts";

/** The pieces of a page this small take more memory to keep track of than they hold. */
const SMALL_PAGE_BYTES = 1 << 12;
const LARGEST_BLOCK = 1 << 16;

export interface PageCount {
  pageType: number;
  encoding: number;
  count: number;
}

/** The bytes and totals of pages that follow each other, in memory that does not depend on how small they are. */
export class PageList {
  readonly spans: Span[] = [];
  readonly counts: PageCount[] = [];
  byteLength = 0;
  uncompressedLength = 0;
  readonly #workspace: Workspace;
  /** How far the last span may grow. */
  #room = 0;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** Nothing but this page may need what the output arena has gained since `mark`. */
  add(page: Page, mark: ArenaMark): void {
    const { pageType, encoding } = page;
    if (page.byteLength <= SMALL_PAGE_BYTES && this.byteLength > 0) this.#pack(page, mark);
    else {
      this.spans.push(...page.spans);
      this.#room = 0;
    }
    this.byteLength += page.byteLength;
    this.uncompressedLength += page.uncompressedLength;
    const last = this.counts.at(-1);
    if (last?.pageType === pageType && last.encoding === encoding) last.count++;
    else this.counts.push({ pageType, encoding, count: 1 });
  }

  /** Moves the page's bytes to the end of the last span, or to a new block. */
  #pack({ spans, byteLength }: Page, mark: ArenaMark): void {
    const workspace = this.#workspace;
    const pieces = spans.map((span) => workspace.copy(span, workspace.scratch));
    workspace.output.release(mark);
    if (byteLength > this.#room) {
      this.#room = Math.max(byteLength, Math.min(this.byteLength, LARGEST_BLOCK));
      this.spans.push({ address: workspace.output.allocate(this.#room), length: 0 });
    }
    const last = this.spans.at(-1)!;
    for (const { address, length } of pieces) {
      workspace.bytes.copyWithin(last.address + last.length, address, address + length);
      last.length += length;
    }
    this.#room -= byteLength;
  }
}
