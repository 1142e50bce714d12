import { formatBytes, formatCount } from "../base/units.ts";
import type { ScanProgress } from "../scan/options.ts";
import type { Progress } from "../threads/options.ts";

/** Work that ends sooner needs no bar. */
const QUIET_MS = 300;
const REDRAW_MS = 100;

type Listener = (progress: Progress | ScanProgress) => void;

async function createBar(figures: string) {
  const { SingleBar } = (await import("cli-progress")).default;
  return new SingleBar({
    format: `{bar} {percentage}%  ${figures}`,
    barsize: 24,
    clearOnComplete: true,
    // The alternative switches wrapping off in the terminal, and a killed run would leave it so.
    linewrap: true,
  });
}

/** A bar that makes way for lines that are printed meanwhile. It shows only in a terminal. */
export async function openCaseProgress() {
  const bar = await createBar("{value} of {total} cases");
  return {
    show({ casesDone, caseCount }: { casesDone: number; caseCount: number }): void {
      if (bar.isActive) bar.update(casesDone);
      else bar.start(caseCount, casesDone);
    },
    clear: () => bar.stop(),
  };
}

/** Runs `work`, with a progress bar if standard error is a terminal and `work` does not print to it. */
export async function withProgressBar<T>(
  printsData: boolean,
  work: (onProgress?: Listener) => Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY || (printsData && process.stdout.isTTY)) return work();
  const bar = await createBar("{rows} rows  {bytes}  {eta_formatted} left");
  let nextDraw = performance.now() + QUIET_MS;
  try {
    return await work((progress) => {
      if (performance.now() < nextDraw) return;
      nextDraw = performance.now() + REDRAW_MS;
      const { rowsDone, bytesDone } = progress;
      // How many rows a file holds is not always known before it is read.
      const [done, total] =
        "rowCount" in progress ? [rowsDone, progress.rowCount] : [bytesDone, progress.byteCount];
      const figures = { rows: formatCount(rowsDone), bytes: formatBytes(bytesDone) };
      if (bar.isActive) bar.update(done, figures);
      else bar.start(total, done, figures);
    });
  } finally {
    bar.stop();
  }
}
