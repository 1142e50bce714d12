/** Every contender gets this many threads and, where the system can pin a process, this many cores. */
export const THREADS = 2;

export interface RunContext {
  /** An empty folder on the RAM disk. What a run leaves there is weighed, then removed. */
  output: string;
  /** A folder that lasts as long as the case, for what `prepare` makes. */
  input: string;
  /** The interpreter that has the rivals' packages. */
  python: string;
  /** Bytes that the case's first contender wrote in this round. */
  firstBytes: number;
}

export interface Contender {
  name: string;
  /** The program and its arguments. The whole process is timed. */
  command(context: RunContext): string[];
}

/** Medians over the runs of one contender. */
export interface Result {
  name: string;
  seconds: number;
  fastestSeconds: number;
  slowestSeconds: number;
  cpuSeconds: number;
  peakBytes: number;
  outputBytes: number;
}

/** A measured figure beside the bound that it should keep. */
export type Target = { name: string; value: number; unit: string } & (
  | { atLeast: number }
  | { atMost: number }
);

export interface Case {
  name: string;
  /** Makes input files, outside the timing. */
  prepare?(context: Pick<RunContext, "input" | "python">): Promise<unknown>;
  /** Ends what `prepare` started, also after a failure. */
  finish?(): Promise<unknown>;
  /** They take turns, in this order, once in each round. */
  contenders: Contender[];
  targets(resultOf: (contender: Contender) => Result): Target[];
}

/** What a file in `suites/` exports as `cases`. */
export type Suite = Case[];
