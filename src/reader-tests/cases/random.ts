import { createHash } from "node:crypto";

/** Choices that follow from a key alone, so that a case is the same whatever ran before it. */
export class Random {
  readonly #key: string;
  #bytes = Buffer.alloc(0);
  #used = 0;
  #refills = 0;

  constructor(...key: (string | number | bigint)[]) {
    this.#key = key.join("/");
  }

  bytes(length: number): Buffer {
    if (this.#used + length > this.#bytes.length) {
      const hash = createHash("shake128", { outputLength: length + 1024 });
      this.#bytes = hash.update(`${this.#key}/${this.#refills++}`).digest();
      this.#used = 0;
    }
    this.#used += length;
    return this.#bytes.subarray(this.#used - length, this.#used);
  }

  /** From 0 to `count - 1`. */
  below(count: number): number {
    return this.bytes(4).readUint32LE() % count;
  }

  oneIn(count: number): boolean {
    return this.below(count) === 0;
  }

  /** A number of at most so many bits. */
  bits(count: number): bigint {
    return BigInt.asUintN(count, BigInt(`0x0${this.bytes(Math.ceil(count / 8)).toString("hex")}`));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    return items
      .map((item) => ({ item, place: this.below(2 ** 32) }))
      .sort((first, second) => first.place - second.place)
      .map(({ item }) => item);
  }

  some<Item>(count: number, items: readonly Item[]): Item[] {
    return this.shuffled(items).slice(0, count);
  }
}
