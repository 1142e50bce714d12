/** Enough requests at once to hide a network's round trips, and few enough to be polite. */
export const REQUESTS_AT_ONCE = 24;

/** Work that goes on in the background, within limits. The first failure is thrown by the next call. */
export class Background {
  readonly #mostBytes: number;
  readonly #running = new Set<Promise<void>>();
  #bytes = 0;
  #failure: { error: unknown } | undefined;

  constructor(mostBytes = Number.POSITIVE_INFINITY) {
    this.#mostBytes = mostBytes;
  }

  /** Resolves once `work`, which holds this many bytes of memory, has had room to start. */
  async start(work: () => Promise<unknown>, bytes = 0): Promise<void> {
    const running = this.#running;
    while (running.size >= REQUESTS_AT_ONCE || (running.size > 1 && this.#bytes + bytes > this.#mostBytes)) {
      await Promise.race(running);
    }
    this.#check();
    this.#bytes += bytes;
    const done: Promise<void> = work()
      .catch((error) => {
        this.#failure ??= { error };
      })
      .then(() => {
        this.#bytes -= bytes;
        running.delete(done);
      });
    running.add(done);
  }

  /** Waits until nothing runs, whether it went well or not. */
  async settle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running);
  }

  async finish(): Promise<void> {
    await this.settle();
    this.#check();
  }

  #check(): void {
    if (this.#failure) throw this.#failure.error;
  }
}

/** Works on several items at once, and gives the results in order. Nothing is still running when it rejects. */
export async function mapConcurrently<Item, Result>(
  items: Iterable<Item>,
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const queue = [...items].entries();
  const results: Result[] = [];
  const failures: unknown[] = [];
  async function drain(): Promise<void> {
    for (const [index, item] of queue) {
      if (failures.length > 0) return;
      try {
        results[index] = await work(item);
      } catch (error) {
        failures.push(error);
      }
    }
  }
  await Promise.all(Array.from({ length: REQUESTS_AT_ONCE }, drain));
  if (failures.length > 0) throw failures[0];
  return results;
}
