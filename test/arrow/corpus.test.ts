import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openReader } from "../../src/formats/arrow/reader.ts";
import { exactOf, expectSameColumns } from "../support/exact-values.ts";
import { fuzzReader, readColumns } from "../support/mutate.ts";
import { SHARED } from "../support/paths.ts";

const CORPUS = SHARED && join(SHARED, "corpus/arrow");
const REFUSALS = {
  generated_union: /a union/,
  generated_list_view: /a list view/,
  generated_run_end_encoded: /run-end encoded/,
  generated_duplicate_fieldnames: /duplicate column names/,
};

// What follows reads the JSON of Arrow's integration tests.

function intervalOf(value) {
  const {
    months = 0,
    days = 0,
    milliseconds = 0,
    nanoseconds,
  } = typeof value === "number" ? { months: value } : value;
  const bytes = Buffer.alloc(16);
  bytes.writeInt32LE(months);
  bytes.writeInt32LE(days, 4);
  bytes.writeBigInt64LE(BigInt(nanoseconds ?? milliseconds * 1e6), 8);
  return bytes;
}

function viewOf({ name }, { SIZE, INLINED, BUFFER_INDEX, OFFSET }, buffers) {
  const isText = name === "utf8view";
  if (INLINED !== undefined) return isText ? INLINED : Buffer.from(INLINED, "hex");
  const bytes = Buffer.from(buffers[BUFFER_INDEX], "hex").subarray(OFFSET, OFFSET + SIZE);
  return isText ? bytes.toString() : bytes;
}

function leafOf(type, value) {
  if (type.name.endsWith("binary")) return Buffer.from(value, "hex");
  if (type.name.endsWith("utf8") || type.name === "bool") return value;
  if (type.name === "floatingpoint") return type.precision === "SINGLE" ? Math.fround(value) : value;
  if (type.name === "interval") return intervalOf(value);
  return type.name === "date" && type.unit === "MILLISECOND" ? BigInt(value) / 86_400_000n : BigInt(value);
}

function valuesOf({ type, children, dictionary }, column, dictionaries) {
  const whereValid = (make) =>
    Array.from({ length: column.count }, (_, row) => (column.VALIDITY?.[row] ? make(row) : null));
  if (dictionary) {
    const [stored] = dictionaries.find(({ id }) => id === dictionary.id).data.columns;
    const entries = valuesOf({ type, children }, stored, dictionaries);
    return whereValid((row) => entries[column.DATA[row]]);
  }
  const inner = children.map((child, index) => valuesOf(child, column.children[index], dictionaries));
  return whereValid((row) => {
    if (type.name === "struct") return inner.map((values) => values[row]);
    if (type.name === "fixedsizelist") return inner[0].slice(row * type.listSize, (row + 1) * type.listSize);
    if (inner.length > 0) return inner[0].slice(Number(column.OFFSET[row]), Number(column.OFFSET[row + 1]));
    return column.VIEWS
      ? viewOf(type, column.VIEWS[row], column.VARIADIC_DATA_BUFFERS)
      : leafOf(type, column.DATA[row]);
  });
}

function expectedOf(stem) {
  const text = gunzipSync(readFileSync(join(CORPUS, `${stem}.json.gz`))).toString();
  const { schema, batches, dictionaries } = JSON.parse(text.replace(/("nanoseconds": *)(-?\d+)/g, '$1"$2"'));
  const columns = schema.fields.map((field, index) =>
    batches.flatMap((batch) => valuesOf(field, batch.columns[index], dictionaries)),
  );
  return { outline: schema.fields.map(({ name, nullable }) => ({ name, nullable })), columns };
}

describe.skipIf(!CORPUS)("apache/arrow-testing", () => {
  const names = CORPUS ? readdirSync(CORPUS).filter((name) => !name.endsWith(".json.gz")) : [];

  test.each(names)("%s", async (name) => {
    const [stem] = name.split(".");
    const reading = readColumns(openReader, readFileSync(join(CORPUS, name)));
    if (REFUSALS[stem]) return expect(reading).rejects.toThrow(REFUSALS[stem]);
    const { fields, columns } = await reading;
    const expected = expectedOf(stem);
    expect(fields).toMatchObject(expected.outline);
    expectSameColumns(
      fields,
      columns.map((column) => column.map(exactOf)),
      expected.columns,
    );
  });

  // Our own files have none of these layouts.
  test.each(["binary_view", "nested_dictionary", "dictionary", "nested", "datetime", "null"])(
    "damage to %s gives rows or a clear error",
    async (stem) => {
      const bytes = readFileSync(join(CORPUS, `generated_${stem}.stream`));
      expect((await fuzzReader(openReader, bytes, { runs: 200 })).refusals).toBeGreaterThan(20);
    },
  );
});
