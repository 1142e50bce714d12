import type { FileFrame } from "../../format.ts";
import { CALENDARS, COMPRESSIONS, MAGIC, OWN_WRITER } from "../enums.ts";
import { FOOTER, METADATA, POSTSCRIPT, STRIPE_STATISTICS, type StripeInformation } from "../messages.ts";
import { type Column, typeMessageOf } from "./schema.ts";
import { mergeStatistics, NO_VALUES, type Statistics, statisticsMessageOf } from "./statistics.ts";
import { type StreamSettings, streamOfMessage } from "./streams.ts";
import type { StripeSummary } from "./stripe.ts";

const FORMAT_VERSION = [0, 12];
/** Every writer but Java's counts its versions from 6. */
const WRITER_VERSION = 6;
/** It changes only with the layout, so that a new release writes the same bytes. */
const SOFTWARE_VERSION = "lakeproof 1.0.0";

export interface FileSettings extends StreamSettings {
  compression: (typeof COMPRESSIONS)[number];
  rowIndexStride: number;
  writeCalendar: boolean;
}

function compressed(settings: StreamSettings, encoded: Uint8Array): Buffer {
  const { workspace } = settings;
  return workspace.output.scoped(() =>
    Buffer.concat(streamOfMessage(settings, encoded).spans.map((span) => workspace.viewOf(span))),
  );
}

/** `types` is a footer that holds them alone. Messages that follow each other read as one. */
function startFile(settings: FileSettings, columns: Column[], types: Uint8Array): FileFrame<StripeSummary> {
  const stripes: StripeInformation[] = [];
  const stripeStatistics: Uint8Array[] = [];
  let totals = columns.map(() => NO_VALUES);
  const messagesOf = (statistics: Statistics[]) =>
    columns.map((column) => statisticsMessageOf(column, statistics[column.id]!));

  function encodeFooter(contentLength: number): Uint8Array {
    const start = FOOTER.encode({ headerLength: MAGIC.length, contentLength, stripes });
    const end = FOOTER.encode({
      numberOfRows: totals[0]!.valueCount,
      statistics: messagesOf(totals),
      rowIndexStride: settings.rowIndexStride,
      writer: OWN_WRITER,
      calendar: settings.writeCalendar ? CALENDARS.proleptic : undefined,
      softwareVersion: SOFTWARE_VERSION,
    });
    return Buffer.concat([start, types, end]);
  }

  return {
    header: Buffer.from(MAGIC),
    add({ chunk, offset, summary: { statistics, ...lengths } }) {
      stripes.push({ offset, ...lengths, numberOfRows: chunk.count });
      stripeStatistics.push(STRIPE_STATISTICS.encode({ columns: messagesOf(statistics) }));
      totals = totals.map((total, id) => mergeStatistics(total, statistics[id]!));
    },
    footer(offset) {
      const metadata = compressed(settings, METADATA.encode({ stripes: stripeStatistics }));
      const footer = compressed(settings, encodeFooter(offset));
      const postscript = POSTSCRIPT.encode({
        footerLength: footer.length,
        compression: COMPRESSIONS.indexOf(settings.compression),
        compressionBlockSize: settings.blockSize,
        version: FORMAT_VERSION,
        metadataLength: metadata.length,
        writerVersion: WRITER_VERSION,
        magic: MAGIC,
      });
      return Buffer.concat([metadata, footer, postscript, Uint8Array.of(postscript.length)]);
    },
  };
}

/** Gives a function that starts a file. */
export function frameMaker(settings: FileSettings, columns: Column[]): () => FileFrame<StripeSummary> {
  let types: Uint8Array | undefined;
  return () => {
    types ??= FOOTER.encode({ types: columns.map(typeMessageOf) });
    return startFile(settings, columns, types);
  };
}
