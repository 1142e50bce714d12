import { WorkerPool } from "../threads/pool.ts";
import type { Openers } from "../threads/recipe.ts";

/** A workspace keeps some memory for each job, so it does not serve for ever. */
const MOST_USES = 200;

/** Lends one pool to many tiny jobs, each of which would take less time than making its own workspace. */
export class ReusedPool {
  readonly #openers: Openers;
  #pool: WorkerPool | undefined;
  #uses = 0;

  constructor(openers: Openers) {
    this.#openers = openers;
  }

  async use<Result>(work: (pool: WorkerPool) => Promise<Result>): Promise<Result> {
    if (++this.#uses % MOST_USES === 0) await this.close();
    this.#pool ??= new WorkerPool(this.#openers, { threads: 1 });
    try {
      return await work(this.#pool);
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.#pool?.close();
    this.#pool = undefined;
  }
}
