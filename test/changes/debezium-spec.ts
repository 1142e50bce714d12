import { ID } from "./support.ts";

const TYPES = `boolean int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float double decimal(9,2) decimal(38,10)
  string enum json uuid binary fixed(5) bson geometry date time(ms) time(us) time(ns) timetz(ms) timetz(us) timestamp(ms)
  timestamp(us) timestamp(ns) timestamptz(ms) timestamptz(us) timestamptz(ns) list<int32> list<string> list<decimal(9,2)>
  list<date> list<timestamp(us)> list<uuid> list<timestamptz(us)> struct<a:int32,b:date> map<string,int32> list<list<int32>>`;

const CORNERS = {
  double: ["NaN", "Infinity", "-Infinity", 1e300],
  "decimal(9,2)": ["0", "-0.01", "1.27", "1.28", "-1.28", "-1.29"],
  uint64: ["0", "18446744073709551615"],
  string: ["", 'a "b"\\\né😀'],
  binary: ["", "00", "fbff", "fbefbe"],
  date: ["1969-12-31", "1500-01-01", "+10000-01-01"],
  "timetz(us)": ["00:00:00", "10:20:00", "10:20:30.5"],
  "timestamp(us)": ["1969-12-31T23:59:59.999999", "1900-01-01T00:00:00"],
  "timestamptz(us)": ["1969-12-31T23:59:59.5Z", "2020-01-01T00:00:00Z", "+10000-01-01T00:00:00Z"],
};

function nameOf(prefix: string, type: string): string {
  return `${prefix}_${type.match(/\w+/g)!.join("_")}`;
}

export const EVERY_TYPE = {
  name: "things",
  numRows: 100,
  changes: { batches: 2, inserts: 0.1, updates: 0.3, deletes: 0.1 },
  columns: [
    ID,
    ...TYPES.split(/\s+/).map((type) => ({ name: nameOf("any", type), type })),
    ...Object.entries(CORNERS).map(([type, set]) => ({ name: nameOf("odd", type), type, set })),
  ],
};
