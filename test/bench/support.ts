import { benchFiles, type FileBenchOptions } from "../../src/index.ts";

export const READ_TESTS = {
  parquet: "parquetread",
  orc: "orcread",
  avro: "avroread",
  arrow: "arrowread",
  jsonl: "jsonread",
  csv: "csvread",
} as const;

/** Its types are ones that text gives back without being told. `bucket` counts from 0 to 99 again and again. */
export const SALES = {
  name: "sales",
  numRows: 3000,
  columns: [
    { name: "bucket", type: "int32", repetition: "REQUIRED", fixedValues: [...Array(100).keys()] },
    { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 0 } },
    { name: "price", type: "decimal(7,2)" },
    { name: "total", type: "decimal(18,3)" },
    { name: "wide", type: "decimal(30,2)", min: -1000, max: 1000 },
    { name: "status", type: "string", set: ["NEW", "PAID"] },
    { name: "day", type: "date" },
    { name: "at", type: "timestamptz(ms)" },
    { name: "ratio", type: "double" },
    { name: "flag", type: "boolean" },
  ],
};

/** Text cannot tell these types. */
export const TYPED = {
  name: "typed",
  numRows: 500,
  columns: [
    { name: "tags", type: "list<decimal(5,2)>" },
    { name: "ratio", type: "float" },
    { name: "payload", type: "binary" },
    { name: "counts", type: "map<string,int16>" },
    { name: "address", type: "struct<city:string,zip:int32>" },
  ],
};

export function runOnce(place: string, options: FileBenchOptions) {
  return benchFiles(place, { runs: 1, parallel: 1, ...options });
}
