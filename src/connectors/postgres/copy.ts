import { Readable } from "node:stream";
import type { Connection } from "./client.ts";
import { CopySplitter, copyDataHeader, HEADER, type RowBlock, TRAILER } from "./copy-messages.ts";
import type { Session } from "./session.ts";

// COPY in its binary format, through the interface by which the client lets an object take a statement's messages.

const BLOCKS_AHEAD = 2;

interface CopyConnection extends Connection {
  endCopyFrom(): void;
}

/**
 * Runs a `COPY ... FROM STDIN`, and gives the number of rows that the server took. `send` resolves once it is done
 * with its bytes, and may not be called again before that.
 */
export async function copyIn(
  session: Session,
  statement: string,
  produce: (send: (rows: Uint8Array) => Promise<void>) => Promise<void>,
): Promise<number> {
  const connection = session.client.connection as CopyConnection;
  const { stream } = connection;
  let rowCount = 0;
  let failure: unknown;
  let waiting: { resolve(): void; reject(reason: unknown): void };

  /** Waits for one step, or for the statement to fail. */
  function after(start: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      if (failure) return reject(failure);
      waiting = { resolve, reject };
      start();
    });
  }

  function fail(error: unknown): void {
    failure ??= session.explain(error);
    waiting.reject(failure);
  }

  /** The client's own method would copy the bytes into a new buffer. */
  function send(bytes: Uint8Array): Promise<void> {
    return after(() => {
      stream.cork();
      stream.write(copyDataHeader(bytes.length));
      stream.write(bytes, (error) => (error ? fail(error) : waiting.resolve()));
      stream.uncork();
    });
  }

  const copy = {
    submit: () => connection.query(statement),
    handleCopyInResponse: () => waiting.resolve(),
    handleCommandComplete({ text }: { text: string }) {
      rowCount = Number(text.split(" ")[1]);
    },
    handleReadyForQuery: () => waiting.resolve(),
    handleError: fail,
  };
  await after(() => session.client.query(copy));
  await send(HEADER);
  await produce(send);
  await send(TRAILER);
  await after(() => connection.endCopyFrom());
  return rowCount;
}

/** Runs a `COPY ... TO STDOUT`. A caller that stops early must close the session. */
export function copyOut(session: Session, statement: string): AsyncIterable<RowBlock> {
  const { connection } = session.client;
  const { stream } = connection;
  const blocks = new Readable({ objectMode: true, highWaterMark: BLOCKS_AHEAD, read: () => stream.resume() });

  /** The client would make several objects of each row, so the socket's bytes bypass it until the rows end. */
  function divertRows(): void {
    const toClient = stream.listeners("data")[0] as (bytes: Buffer) => void;
    const splitter = new CopySplitter(toClient, (block) => blocks.push(block) || stream.pause());
    function split(bytes: Buffer): void {
      if (splitter.add(bytes)) stream.off("data", split).on("data", toClient).resume();
    }
    stream.off("data", toClient).on("data", split);
  }

  const copy = {
    submit() {
      divertRows();
      connection.query(statement);
    },
    handleCommandComplete() {},
    handleReadyForQuery: () => blocks.push(null),
    handleError: (error: unknown) => blocks.destroy(session.explain(error) as Error),
  };
  session.client.query(copy);
  return blocks;
}
