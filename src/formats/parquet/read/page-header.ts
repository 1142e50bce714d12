import { type PageHeader, PageHeaderLayout } from "#kernels/parquet-read";
import { type Address, SLACK_BYTES, type Span } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { badNumber } from "./thrift.ts";

/** The words that the index of a header with statistics takes, amply. */
const USUAL_WORDS = 256;
/** The kernel clears a header in whole blocks. */
const HEADER_BYTES = PageHeaderLayout.byteLength + SLACK_BYTES;

/** The header at the start of these bytes, or `undefined` if they do not hold a whole one. */
export function parsePageHeader(
  workspace: Workspace,
  address: Address,
  byteLength: number,
  capacity = USUAL_WORDS,
): PageHeader | undefined {
  const { kernels, scratch } = workspace;
  const mark = scratch.mark();
  const out = scratch.allocate(HEADER_BYTES + capacity * 4);
  const wordCount = kernels.readPageHeader(address, byteLength, out + HEADER_BYTES, capacity, out);
  scratch.release(mark);
  if (wordCount < 0) return undefined;
  if (wordCount > capacity) return parsePageHeader(workspace, address, byteLength, wordCount);
  const header = PageHeaderLayout.load(workspace.view, out);
  const { type, length, storedLength, entryCount, encoding, definitionBytes, repetitionBytes } = header;
  if ((type | length | storedLength | entryCount | encoding | definitionBytes | repetitionBytes) < 0) {
    throw badNumber();
  }
  return header;
}

/** True too of a page that has none. */
export function matchesChecksum(workspace: Workspace, header: PageHeader, stored: Span): boolean {
  if (!header.hasChecksum) return true;
  // Bundled, `import()` would copy the module's exports for each page.
  const { crc32 } = process.getBuiltinModule("node:zlib");
  return (crc32(workspace.viewOf(stored)) | 0) === header.checksum;
}

/** Version 2 has its levels in front of the values, and never compresses them. */
export function plainBytesOf({ definitionBytes, repetitionBytes }: PageHeader): number {
  return definitionBytes + repetitionBytes;
}
