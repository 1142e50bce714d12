import { badInput } from "../../base/error.ts";
import { parseLiteral } from "../../schema/literal.ts";
import { unlessRefused } from "../../schema/obstacles.ts";
import { typeName } from "../../schema/type-syntax.ts";
import type { Field, Literal } from "../../schema/types.ts";
import type { AddFile } from "./actions.ts";
import type { PartitionColumn } from "./schema.ts";

// "Partition Value Serialization" in PROTOCOL.md. The names of the folders mean nothing.

const ZONE = /(Z|[+-]\d\d:\d\d)$/;

function literalOf({ name, type }: Field, text: string | null, file: string): Literal {
  if (text === null) return null;
  if (type.kind === "binary") return new TextEncoder().encode(text);
  return unlessRefused(
    () => parseLiteral(type, text),
    () => {
      throw badInput(
        `${file}: The Delta log gives it the partition value ${JSON.stringify(text)} for ${name}, which is no ${typeName(type)}.`,
        { file, column: name },
      );
    },
  );
}

/** Types the partition values of a table's files. */
export class PartitionValues {
  /** The columns of instants that had a value without a time zone, which was taken for UTC. */
  readonly zoneless = new Set<string>();
  readonly #columns: PartitionColumn[];
  readonly #known = new Map<string, Map<string, Literal>>();

  constructor(columns: PartitionColumn[]) {
    this.#columns = columns.filter(({ field }) => !field.obstacle);
  }

  /** By the columns' names. The files of one partition share the result, and so a scan resolves them once. */
  of({ partitionValues: stated }: AddFile, file: string): Map<string, Literal> {
    // An empty text stands for null in every type.
    const texts = this.#columns.map(
      ({ physicalName }) =>
        (stated instanceof Map ? stated.get(physicalName) : stated?.[physicalName]) || null,
    );
    const key = texts.length === 1 ? (texts[0] ?? "") : JSON.stringify(texts);
    if (!this.#known.has(key)) this.#known.set(key, this.#parse(texts, file));
    return this.#known.get(key)!;
  }

  #parse(texts: (string | null)[], file: string): Map<string, Literal> {
    const values = new Map<string, Literal>();
    for (const [index, { field }] of this.#columns.entries()) {
      const [{ name, type }, text] = [field, texts[index] ?? null];
      if (type.kind === "timestamp" && type.utc && text !== null && !ZONE.test(text)) this.zoneless.add(name);
      values.set(name, literalOf(field, text, file));
    }
    return values;
  }
}
