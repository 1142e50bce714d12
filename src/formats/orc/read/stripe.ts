import { sumBy } from "../../../base/sum.ts";
import type { Arena } from "../../../batch/arena.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import type { FileRange } from "../../../storage/input-file.ts";
import { type InputFile, readRange } from "../../../storage/input-file.ts";
import { damaged } from "../../damaged.ts";
import { loadRanges } from "../../load-ranges.ts";
import { STREAMS, type StreamName } from "../enums.ts";
import { STRIPE_FOOTER, type StripeFooter, type StripeInformation } from "../messages.ts";
import { isUtc, type Localizer, TimeZone } from "../time-zone.ts";
import { decompressMessage } from "./blocks.ts";
import type { Tail } from "./tail.ts";
import { BlockWindow, FileWindow, Window } from "./windows.ts";

export interface OpenFile {
  workspace: Workspace;
  file: InputFile;
  tail: Tail;
  /** The zones that stripes have named so far. */
  timeZones: Map<string, TimeZone>;
}

export interface OpenStripe extends OpenFile {
  arena: Arena;
  footer: StripeFooter;
  windowOf(column: number, stream: StreamName): Window | undefined;
  /** `undefined` for UTC, which is also taken where the writer named no zone. */
  writerZone(): Localizer | undefined;
}

export interface PlacedStream extends FileRange {
  column: number;
  kind: number;
}

/** About the most stored bytes of a stripe in memory. Less than this is read at once, and more in pieces. */
const STRIPE_BUDGET_BYTES = 1 << 25;
const SMALLEST_PIECE_BYTES = 1 << 16;

export async function readStripeFooter(
  { workspace, file, tail }: OpenFile,
  stripe: StripeInformation,
): Promise<{ footer: StripeFooter; dataStreams: PlacedStream[]; indexStreams: PlacedStream[] }> {
  const end = stripe.offset + stripe.indexLength + stripe.dataLength;
  const stored = await readRange(file, end, stripe.footerLength);
  const footer = STRIPE_FOOTER.decode(
    decompressMessage(workspace, tail.compression, stored),
    "stripe footer",
  );
  const dataStreams: PlacedStream[] = [];
  const indexStreams: PlacedStream[] = [];
  let offset = stripe.offset;
  for (const { kind = 0, column = 0, length = 0 } of footer.streams ?? []) {
    if (kind < STREAMS.rowIndex && length > 0) dataStreams.push({ column, kind, offset, byteLength: length });
    const isIndex = kind === STREAMS.rowIndex || kind === STREAMS.bloomFilterUtf8;
    if (isIndex && length > 0) indexStreams.push({ column, kind, offset, byteLength: length });
    offset += length;
  }
  if (offset > end) throw damaged("the streams of a stripe are longer than the stripe");
  return { footer, dataStreams, indexStreams };
}

async function openWindows(open: OpenFile, arena: Arena, streams: PlacedStream[]): Promise<Window[]> {
  const { workspace, file } = open;
  file.expect?.(streams);
  const share = STRIPE_BUDGET_BYTES / sumBy(streams, (stream) => stream.byteLength);
  if (share >= 1) {
    const loaded = await loadRanges(workspace, arena, file, streams);
    return loaded.map((span) => new Window(workspace, arena, span));
  }
  return streams.map((stream) => {
    const pieceBytes = Math.max(Math.ceil(stream.byteLength * share), SMALLEST_PIECE_BYTES);
    return new FileWindow(workspace, arena, file, stream, pieceBytes);
  });
}

function localizerOf(
  { workspace, tail, timeZones }: OpenFile,
  arena: Arena,
  name?: string,
): Localizer | undefined {
  if (!name || isUtc(name)) return undefined;
  if (!timeZones.has(name)) timeZones.set(name, new TimeZone(name, tail.isFromJava));
  return timeZones.get(name)!.localizer(workspace, arena);
}

/** Opens the data streams of these columns and no others. */
export async function openStripe(
  open: OpenFile,
  arena: Arena,
  stripe: StripeInformation,
  columnIds: Set<number>,
): Promise<OpenStripe> {
  const { workspace, tail } = open;
  const { footer, dataStreams } = await readStripeFooter(open, stripe);
  const streams = dataStreams.filter((stream) => columnIds.has(stream.column));
  const keyOf = (column: number, kind: number) => column * STREAMS.rowIndex + kind;
  const windows = new Map(
    (await openWindows(open, arena, streams)).map((stored, index) => [
      keyOf(streams[index]!.column, streams[index]!.kind),
      tail.compression ? new BlockWindow(workspace, arena, stored, tail.compression) : stored,
    ]),
  );
  let localizer: Localizer | undefined;
  return {
    ...open,
    arena,
    footer,
    windowOf: (column, stream) => windows.get(keyOf(column, STREAMS[stream])),
    writerZone() {
      localizer ??= localizerOf(open, arena, footer.writerTimezone);
      return localizer;
    },
  };
}
