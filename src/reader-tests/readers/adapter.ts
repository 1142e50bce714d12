import { badInput, systemError } from "../../base/error.ts";
import { Workspace } from "../../batch/workspace.ts";
import { TESTED_FORMATS, type TestReaderOptions } from "../types.ts";
import { AdapterProcess, type Heard, type Launch } from "./adapter-process.ts";
import type { Reader, ReaderCopies } from "./reader.ts";
import { answerOf, membersOf } from "./replies.ts";

const DEFAULT_TIMEOUT = 20;
/** A start, and the first read after it, may take so many times as long as another read. */
const START_FACTOR = 6;
const SHOWN_LINES = 12;

export interface Adapter {
  launch: Launch;
  /** Whether it answers `explain` with a script. */
  explains?: boolean;
  /** The shell command that runs such a script, or else the adapter itself, in a finding's folder. */
  command: string;
  /** The files that it needs there. */
  files?: Record<string, string>;
  /** What to try if it does not start. */
  advice?: string;
  release?(): void;
}

function lastLines({ output }: AdapterProcess): string {
  return output.split("\n").slice(-SHOWN_LINES).join("\n");
}

/** Starts an adapter, and starts it anew whenever it has crashed or hung. */
async function openAdapter(
  adapter: Adapter,
  { timeout = DEFAULT_TIMEOUT, signal }: TestReaderOptions,
): Promise<Reader> {
  const workspace = new Workspace();
  const startTimeout = Math.max(timeout, DEFAULT_TIMEOUT) * START_FACTOR;
  let running: AdapterProcess | undefined;
  let isWarm = false;

  async function stop(): Promise<void> {
    await running?.stop();
    running = undefined;
  }

  async function start(): Promise<Record<string, unknown>> {
    running = new AdapterProcess(adapter.launch);
    isWarm = false;
    const heard = await running.ask(undefined, startTimeout, signal);
    if ("reply" in heard) return membersOf(heard.reply);
    const lines = [`The adapter did not start (${heard.message}).`, lastLines(running), adapter.advice];
    throw systemError(lines.filter(Boolean).join("\n"));
  }

  async function ask(request: object): Promise<Heard> {
    if (!running) await start();
    const heard = await running!.ask(
      JSON.stringify(request),
      isWarm ? timeout : timeout * START_FACTOR,
      signal,
    );
    isWarm = true;
    if ("reply" in heard) return heard;
    const message = `${heard.message}\n${lastLines(running!)}`.trim();
    await stop();
    return { ...heard, message };
  }

  try {
    const { name, version, formats, supports } = await start();
    const known = TESTED_FORMATS.filter((format) => Array.isArray(formats) && formats.includes(format));
    if (typeof name !== "string" || typeof version !== "string" || known.length === 0) {
      throw badInput(
        `The adapter's first reply needs a "name", a "version", and "formats" among ${TESTED_FORMATS.join(", ")}.`,
      );
    }
    return {
      name,
      version,
      formats: known,
      supports: Array.isArray(supports) ? supports : [],
      async read(request, fields) {
        const heard = await ask(request);
        return "reply" in heard ? answerOf(workspace, heard.reply, fields) : heard;
      },
      async reproduction(request) {
        const heard = adapter.explains ? await ask({ ...request, explain: true }) : undefined;
        const { script } = heard && "reply" in heard ? membersOf(heard.reply) : { script: undefined };
        const files = typeof script === "string" ? { "reproduce.py": script } : (adapter.files ?? {});
        return { command: adapter.command, files };
      },
      restart: stop,
      close: stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Starts some copies of an adapter. If one does not start, none is left. */
export async function openAdapters(
  adapter: Adapter,
  count: number,
  options: TestReaderOptions,
): Promise<ReaderCopies> {
  const starts = await Promise.allSettled(Array.from({ length: count }, () => openAdapter(adapter, options)));
  const readers = starts.flatMap((start) => (start.status === "fulfilled" ? [start.value] : []));
  async function close(): Promise<void> {
    await Promise.all(readers.map((reader) => reader.close())).finally(adapter.release);
  }
  const failed = starts.find((start) => start.status === "rejected");
  if (!failed) return { readers, close };
  await close();
  throw failed.reason;
}
