import { sumBy } from "../../../base/sum.ts";
import { type Span, totalLength } from "../../../batch/arena.ts";
import type { EncodedChunk } from "../../format.ts";
import { ENCODINGS, type Encoding, STREAMS, type StreamName } from "../enums.ts";
import { ROW_INDEX, STRIPE_FOOTER } from "../messages.ts";
import type { EncodedColumn } from "./column-writer.ts";
import { mergeStatistics, type Statistics, statisticsMessageOf } from "./statistics.ts";
import { type OutputStream, type StreamSettings, streamOfMessage } from "./streams.ts";

/** What the file's tail says of a stripe, wherever it comes to lie. */
export interface StripeSummary {
  indexLength: number;
  dataLength: number;
  footerLength: number;
  /** By column id. */
  statistics: Statistics[];
}

const IN_VERSION_1: Partial<Record<Encoding, Encoding>> = {
  DIRECT_V2: "DIRECT",
  DICTIONARY_V2: "DICTIONARY",
};
/** Without it, the C++ reader ignores the filters. */
const UTF8_BLOOM_ENCODING = 1;

interface NamedStream {
  column: number;
  name: StreamName;
  stream: OutputStream;
}

function rowIndexOf(settings: StreamSettings, { column, streams, groups }: EncodedColumn): NamedStream {
  const entries = groups.map((statistics, group) => {
    const positions: number[] = [];
    for (const [, stream] of streams) positions.push(...(stream.positions[group] ?? []));
    return { positions, statistics: statisticsMessageOf(column, statistics) };
  });
  return {
    column: column.id,
    name: "rowIndex",
    stream: streamOfMessage(settings, ROW_INDEX.encode({ entries })),
  };
}

function indexesOf(settings: StreamSettings, encoded: EncodedColumn): NamedStream[] {
  const { column, bloomFilters } = encoded;
  const rowIndex = rowIndexOf(settings, encoded);
  if (!bloomFilters) return [rowIndex];
  return [
    rowIndex,
    { column: column.id, name: "bloomFilterUtf8", stream: streamOfMessage(settings, bloomFilters) },
  ];
}

function spansOf(streams: NamedStream[]): Span[] {
  const spans: Span[] = [];
  for (const { stream } of streams) for (const span of stream.spans) spans.push(span);
  return spans;
}

/** Lays out a stripe: the row indexes, the data, then the stripe's footer. */
export function assembleStripe(
  settings: StreamSettings,
  columns: EncodedColumn[],
  hasIndex: boolean,
  // The name that ORC C++ writes, which it reads without a time zone database.
  writerTimezone = "GMT",
): EncodedChunk<StripeSummary> {
  const indexes = hasIndex ? columns.flatMap((column) => indexesOf(settings, column)) : [];
  const data = columns.flatMap(({ column, streams }) =>
    streams.map(([name, stream]) => ({ column: column.id, name, stream })),
  );
  const footer = STRIPE_FOOTER.encode({
    streams: [...indexes, ...data].map(({ column, name, stream }) => ({
      kind: STREAMS[name],
      column,
      length: stream.length,
    })),
    columns: columns.map(({ encoding, dictionarySize, bloomFilters }) => ({
      kind: ENCODINGS.indexOf(
        settings.integerRuns === "version1" ? (IN_VERSION_1[encoding] ?? encoding) : encoding,
      ),
      dictionarySize,
      bloomEncoding: bloomFilters && UTF8_BLOOM_ENCODING,
    })),
    writerTimezone,
  });
  const indexSpans = spansOf(indexes);
  const dataSpans = spansOf(data);
  const footerSpans = streamOfMessage(settings, footer).spans;
  const statistics = columns.map(({ groups, streams }) => {
    const bytesOnDisk = sumBy(streams, ([, stream]) => stream.length);
    return groups.reduce(mergeStatistics, { valueCount: 0, hasNull: false, bytesOnDisk });
  });
  return {
    spans: [...indexSpans, ...dataSpans, ...footerSpans],
    summary: {
      indexLength: totalLength(indexSpans),
      dataLength: totalLength(dataSpans),
      footerLength: totalLength(footerSpans),
      statistics,
    },
  };
}
