import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { literalsOf } from "../../src/batch/literals.ts";
import { openReader } from "../../src/formats/parquet/reader.ts";
import { PARQUET_ENCODINGS } from "../../src/schema/parquet-options.ts";
import { inputOfBytes, readRange } from "../../src/storage/input-file.ts";
import { fuzzReader, readColumns } from "../support/mutate.ts";
import { writeSpec } from "../support/parquet/written-file.ts";
import { sampledRuns } from "../support/sample.ts";
import { useFolder } from "../support/test-folder.ts";

const folder = useFolder();
const columns = [
  { name: "id", type: "int64", repetition: "REQUIRED" },
  { name: "text", type: "string", chars: "aé", length: { min: 0, max: 12 } },
  { name: "flag", type: "boolean" },
  { name: "amount", type: "decimal(20,2)" },
  { name: "at", type: "timestamp(us)", physicalType: "INT96" },
  { name: "nested", type: "map<int8,struct<a:float,b:list<string>>>", value: { nullRatio: 0.2 } },
];

async function bytesOf(writerOptions, numRows = 40, chosen = columns) {
  const spec = { name: "fuzz", numRows, defaultNullRatio: 0.2, columns: chosen, writerOptions };
  return readFileSync((await writeSpec(spec, folder.path)).path);
}

test.each([
  ...PARQUET_ENCODINGS.map((encoding, index) => ({
    encoding,
    compression: "none",
    dataPageVersion: 1 + (index % 2),
  })),
  ...["snappy", "lz4_raw", "zstd"].map((compression) => ({ compression })),
])("damage to a file with %o gives rows or a clear error", async (options) => {
  const { refusals } = await fuzzReader(openReader, await bytesOf({ ...options, pageSize: 200 }), {
    runs: sampledRuns(150),
  });
  expect(refusals).toBeGreaterThan(sampledRuns(20));
});

/** Opens a file as usual, once the reader of `model` has gathered it. What that gives must be what the file holds. */
function gatheringFirst(model, tally) {
  return async (workspace, file, options) => {
    const bytes = await readRange(file, 0, file.size);
    const reader = await openReader(workspace, inputOfBytes("model", model), options);
    const gatherer = reader.gather(reader.fields);
    const span = workspace.copyIn(bytes);
    if (reader.testSchema()(span)) {
      const { fields, notes } = await openReader(workspace, file, options).catch(expect.unreachable);
      expect({ fields, notes }).toEqual({ fields: reader.fields, notes: [] });
    }
    const batch = gatherer.add(span) !== undefined && (await gatherer.finish());
    if (batch) {
      const gathered = reader.fields.map(({ type }, index) =>
        literalsOf(workspace, type, batch.columns[index]),
      );
      const alone = await readColumns(openReader, bytes, { workspace }).catch(expect.unreachable);
      expect(gathered).toEqual(alone.columns);
      tally.count++;
    }
    return openReader(workspace, file, options);
  };
}

test.each([
  { compression: "none", encoding: "plain", dataPageVersion: 1 },
  { compression: "none", encoding: "dictionary", dataPageVersion: 2 },
  { compression: "snappy", encoding: "dictionary", dataPageVersion: 1 },
  { compression: "zstd", encoding: "plain", dataPageVersion: 2, writePageChecksums: true },
])("a damaged file with %o is gathered as it reads alone, or not at all", async (options) => {
  const chosen = columns.filter(({ name }) => name !== "at");
  const bytes = await bytesOf({ ...options, pageSize: 200 }, 40, chosen);
  const tally = { count: 0 };
  await fuzzReader(gatheringFirst(bytes, tally), bytes, { runs: sampledRuns(300) });
  expect(tally.count).toBeGreaterThan(sampledRuns(10));
});

test("damage to a page with a checksum is found", async () => {
  const column = { name: "text", type: "string", fixedValues: ["lakeproof"], nullRatio: 0 };
  const options = { compression: "none", writePageChecksums: true, writeStatistics: false };
  const bytes = await bytesOf(options, 5, [column]);
  bytes[bytes.indexOf("lakeproof")] ^= 1;
  await expect(readColumns(openReader, bytes)).rejects.toThrow(/Column text: .* checksum/);
});
