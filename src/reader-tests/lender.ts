/** Lends each of its items to one piece of work at a time, in the order of asking. */
export class Lender<Item> {
  readonly #idle: Item[];
  readonly #waiting: ((item: Item) => void)[] = [];

  constructor(items: Item[]) {
    this.#idle = [...items];
  }

  async use<Result>(work: (item: Item) => Promise<Result>): Promise<Result> {
    const item = this.#idle.pop() ?? (await new Promise<Item>((resolve) => this.#waiting.push(resolve)));
    try {
      return await work(item);
    } finally {
      const next = this.#waiting.shift();
      if (next) next(item);
      else this.#idle.push(item);
    }
  }
}
