import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** Readers print to standard output too, so a reply starts with this. */
const REPLY_MARK = "@lakeproof ";
const KEPT_OUTPUT = 4000;
/** For what a process printed just before it ended. */
const LAST_WORDS_MS = 200;

export interface Launch {
  /** With `args`, a program. Without, a shell command. */
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

export type Heard = { reply: string } | { kind: "crash" | "hang"; message: string };

/** One run of an adapter, in a process group of its own, so that whatever it starts ends with it. */
export class AdapterProcess {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #ended: Promise<string>;
  readonly #replies: string[] = [];
  #ending: string | undefined;
  #wake: (() => void) | undefined;
  #output = "";

  constructor({ command, args, env }: Launch) {
    const options = { shell: !args, detached: process.platform !== "win32", env: { ...process.env, ...env } };
    const child = spawn(command, args ?? [], options);
    this.#child = child;
    process.once("exit", this.#kill);
    // A broken pipe shows as the end of the process.
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text: string) => this.#keep(text));
    createInterface({ input: child.stdout }).on("line", (line) => {
      const start = line.indexOf(REPLY_MARK);
      if (start < 0) return this.#keep(line && `${line}\n`);
      this.#replies.push(line.slice(start + REPLY_MARK.length));
      this.#wake?.();
    });
    this.#ended = new Promise<string>((resolve) => {
      child.on("error", (error) => resolve(error.message));
      child.on("exit", (code, signal) => {
        const ending = signal ? `ended by ${signal}` : `exited with status ${code}`;
        this.#kill();
        const timer = setTimeout(resolve, LAST_WORDS_MS, ending);
        child.on("close", () => {
          clearTimeout(timer);
          resolve(ending);
        });
      });
    }).then((ending) => {
      process.off("exit", this.#kill);
      this.#ending = ending;
      this.#wake?.();
      return ending;
    });
  }

  /** The end of what it has printed since the last request, beside its replies. */
  get output(): string {
    return this.#output.trim();
  }

  /** Sends a line, if one is given, and waits for the next reply. */
  async ask(line: string | undefined, seconds: number, signal?: AbortSignal): Promise<Heard> {
    signal?.throwIfAborted();
    if (line !== undefined) {
      this.#output = "";
      this.#child.stdin.write(`${line}\n`);
    }
    if (this.#replies.length === 0 && this.#ending === undefined) {
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        this.#wake = () => resolve();
        timer = setTimeout(resolve, seconds * 1000);
        signal?.addEventListener("abort", this.#wake);
      });
      clearTimeout(timer);
      signal?.removeEventListener("abort", this.#wake!);
      signal?.throwIfAborted();
    }
    if (this.#replies.length > 0) return { reply: this.#replies.shift()! };
    if (this.#ending !== undefined) return { kind: "crash", message: this.#ending };
    return { kind: "hang", message: `gave no answer in ${seconds} s` };
  }

  async stop(): Promise<void> {
    if (this.#ending === undefined) this.#kill();
    await this.#ended;
    for (const stream of this.#child.stdio) stream?.destroy();
  }

  readonly #kill = (): void => {
    const { pid } = this.#child;
    try {
      if (pid !== undefined) process.kill(process.platform === "win32" ? pid : -pid, "SIGKILL");
    } catch {
      // The group has ended already.
    }
  };

  #keep(text: string): void {
    this.#output = (this.#output + text).slice(-KEPT_OUTPUT);
  }
}
