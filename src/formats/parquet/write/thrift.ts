// Thrift's compact protocol (thrift-compact-protocol.md in apache/thrift). The JavaScript libraries build a tree of
// objects first, which took a tenth of the time of writing a table of 100 columns.

const STOP = 0;
const TRUE = 1;
const FALSE = 2;
const LONGEST_VARINT = 10;
const LONGEST_ID_STEP = 15;
const LONGEST_SHORT_LIST = 14;

const THRIFT_TYPES = { bool: TRUE, i8: 3, i32: 5, i64: 6, binary: 8, list: 9, struct: 12 } as const;

interface ElementValues {
  bool: boolean;
  i32: number;
  i64: number;
  binary: Uint8Array;
}

/** Writes a struct's fields, in the order of their ids. A field without a value is left out. */
export class ThriftWriter {
  #bytes = new Uint8Array(256);
  #length = 0;
  #lastId = 0;
  readonly #outerIds: number[] = [];

  i8(id: number, value: number): this {
    return this.#field(id, THRIFT_TYPES.i8).#byte(value);
  }

  i32(id: number, value?: number): this {
    return value === undefined ? this : this.#field(id, THRIFT_TYPES.i32).#integer(value);
  }

  i64(id: number, value?: number): this {
    return value === undefined ? this : this.#field(id, THRIFT_TYPES.i64).#integer(value);
  }

  bool(id: number, value?: boolean): this {
    return value === undefined ? this : this.#field(id, value ? TRUE : FALSE);
  }

  binary(id: number, value?: Uint8Array): this {
    return value === undefined ? this : this.#field(id, THRIFT_TYPES.binary).#binary(value);
  }

  string(id: number, value: string): this {
    return this.binary(id, Buffer.from(value));
  }

  /** Opens a struct, which `end` closes. */
  begin(id: number): this {
    return this.#field(id, THRIFT_TYPES.struct).#open();
  }

  end(): this {
    this.#lastId = this.#outerIds.pop() ?? 0;
    return this.#reserve(1).#byte(STOP);
  }

  list<Type extends keyof ElementValues>(id: number, type: Type, values: ElementValues[Type][]): this {
    this.#listHeader(id, THRIFT_TYPES[type], values.length);
    for (const value of values) {
      this.#reserve(LONGEST_VARINT);
      if (typeof value === "number") this.#integer(value);
      else if (typeof value === "boolean") this.#byte(value ? TRUE : FALSE);
      else this.#binary(value);
    }
    return this;
  }

  structs<Item>(id: number, items: Item[], writeFields: (item: Item, index: number) => void): this {
    this.#listHeader(id, THRIFT_TYPES.struct, items.length);
    items.forEach((item, index) => {
      this.#open();
      writeFields(item, index);
      this.end();
    });
    return this;
  }

  /** A list of structs that `finish` gave earlier. */
  finishedStructs(id: number, structs: Uint8Array[]): this {
    this.#listHeader(id, THRIFT_TYPES.struct, structs.length);
    for (const bytes of structs) this.#raw(bytes);
    return this;
  }

  /** Closes the outermost struct. The bytes hold until the writer is used again. */
  finish(): Uint8Array {
    const length = this.end().#length;
    this.#length = 0;
    return this.#bytes.subarray(0, length);
  }

  #open(): this {
    this.#outerIds.push(this.#lastId);
    this.#lastId = 0;
    return this;
  }

  /** Also makes room for a number after the header. */
  #field(id: number, type: number): this {
    const step = id - this.#lastId;
    this.#lastId = id;
    this.#reserve(2 * LONGEST_VARINT);
    return step <= LONGEST_ID_STEP ? this.#byte((step << 4) | type) : this.#byte(type).#integer(id);
  }

  #listHeader(id: number, type: number, count: number): void {
    this.#field(id, THRIFT_TYPES.list);
    if (count <= LONGEST_SHORT_LIST) this.#byte((count << 4) | type);
    else this.#byte(0xf0 | type).#varint(count);
  }

  #binary(value: Uint8Array): this {
    return this.#varint(value.length).#raw(value);
  }

  #raw(value: Uint8Array): this {
    this.#reserve(value.length);
    this.#bytes.set(value, this.#length);
    this.#length += value.length;
    return this;
  }

  /** Zigzag by arithmetic, since bitwise operators would cut an offset to 32 bits. */
  #integer(value: number): this {
    return this.#varint(value < 0 ? -2 * value - 1 : 2 * value);
  }

  #varint(value: number): this {
    let rest = value;
    for (; rest >= 0x80; rest = Math.floor(rest / 0x80)) this.#bytes[this.#length++] = rest | 0x80;
    return this.#byte(rest);
  }

  #byte(value: number): this {
    this.#bytes[this.#length++] = value;
    return this;
  }

  #reserve(length: number): this {
    if (this.#length + length <= this.#bytes.length) return this;
    const larger = new Uint8Array(2 * (this.#length + length));
    larger.set(this.#bytes);
    this.#bytes = larger;
    return this;
  }
}
