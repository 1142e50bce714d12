import { rows } from "../../src/index.ts";

export const ID = { name: "id", type: "int64", repetition: "REQUIRED", sequence: { start: 1 } };
export const CHANGES = {
  key: "id",
  batches: 5,
  inserts: 0.1,
  updates: 0.2,
  deletes: 0.05,
  duplicates: 0.02,
  late: 0.05,
};

export function accounts(changes: object = CHANGES, numRows = 2000) {
  const columns = [
    ID,
    { name: "email", type: "string", repetition: "REQUIRED", unique: true },
    { name: "balance", type: "int64", repetition: "REQUIRED" },
    { name: "status", type: "string", set: ["new", "open", "closed"] },
    { name: "tags", type: "list<int32>" },
  ];
  return { name: "accounts", numRows, columns, changes };
}

export async function rowsOf(spec, options: object = {}) {
  const all = [];
  for await (const row of rows(spec, options)) all.push(row);
  return all;
}

export function rowOf({ _op, _seq, _ts, ...row }) {
  return row;
}

/** The table that events come to: for each key the one with the highest `_seq`, unless that is a delete. */
export function replay(events) {
  const latest = new Map(
    events.toSorted((one, other) => Number(one._seq - other._seq)).map((each) => [each.id, each]),
  );
  return [...latest.values()]
    .filter(({ _op }) => _op !== "d")
    .map(rowOf)
    .sort((one, other) => Number(one.id - other.id));
}
