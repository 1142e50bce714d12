import { execFile } from "node:child_process";
import { promisify } from "node:util";

export interface RunOptions {
  /** Sent to standard input. */
  input?: string;
  cwd?: string;
  /** Laid over this process's environment; `undefined` unsets a variable. */
  env?: NodeJS.ProcessEnv;
}

const OUTPUT_LIMIT = 2 ** 29 - 24;

/** Runs a program and gives its standard output. Any status but 0 throws, with all that it printed. */
export async function run(program: string, args: string[], options: RunOptions = {}): Promise<string> {
  const running = promisify(execFile)(program, args, {
    cwd: options.cwd,
    env: { ...process.env, ...options.env },
    maxBuffer: OUTPUT_LIMIT,
  });
  // A program that ends without reading its input is reported by its status.
  running.child.stdin!.on("error", () => {}).end(options.input);
  try {
    return (await running).stdout;
  } catch (error) {
    const { message, stdout = "" } = error as Error & { stdout?: string };
    throw new Error(`${message}\n${stdout.slice(-4000)}`);
  }
}
