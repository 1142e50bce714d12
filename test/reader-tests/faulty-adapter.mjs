// DuckDB as a reader of integer columns, with the faults that the arguments name.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { DuckDBInstance } from "@duckdb/node-api";

const has = (fault) => process.argv.includes(fault);
const reply = (members) => console.log(`@lakeproof ${JSON.stringify(members)}`);
const settings = { threads: "1", autoinstall_known_extensions: "false" };
const connection = await (await DuckDBInstance.create(":memory:", settings)).connect();
const query = async (sql) => (await connection.runAndReadAll(sql)).getRowObjectsJson();
if (has("child")) appendFileSync("pids", `${process.pid}\n${spawn("sleep", ["600"]).pid}\n`);
let isSpoilt = false;

async function answer({ path, columns, where, aggregate, limit, offset }) {
  const chunks = await query(
    `SELECT compression, bloom_filter_offset, stats_max FROM parquet_metadata('${path}')`,
  );
  const isIn = (codec) => chunks.length > 0 && chunks.every(({ compression }) => compression === codec);
  if (has("crash") && isIn("GZIP")) process.kill(process.pid, "SIGKILL");
  if (has("hang") && isIn("ZSTD")) await new Promise(() => setInterval(() => {}, 1000));
  isSpoilt ||= has("spoil") && isIn("BROTLI");
  if (isSpoilt) return { error: "No Brotli here." };
  const names = columns?.map((name) => `"${name}"`) ?? "*";
  const selection = aggregate ? `${aggregate}(${names}) AS result` : names;
  const heeded = has("no-filter") ? null : where;
  const condition = (has("or-equal") ? heeded?.replace(/^c < /, "c <= ") : heeded) ?? true;
  const slice = limit ? `LIMIT ${limit} OFFSET ${has("offset") ? 0 : offset}` : "";
  const rows = await query(`SELECT ${selection} FROM '${path}' WHERE ${condition} ${slice}`);
  if (has("max") && aggregate === "max" && chunks.some(({ stats_max }) => stats_max !== null))
    return { rows: [{ result: chunks[0].stats_max }] };
  if (has("zero") && (isIn("GZIP") || isIn("ZSTD")) && !aggregate)
    return { rows: rows.map((row) => (row.c ? { ...row, c: 0 } : row)) };
  if (has("nulls")) {
    const name = Object.keys(rows[0] ?? {})[0];
    const types = has("untyped") ? { [name]: "null" } : {};
    return { rows: rows.map((row) => ({ ...row, [name]: null })), types };
  }
  if (has("list") && /^c IN \((.*, ){4}/.test(where)) return { rows: [] };
  const hasBloomFilter = chunks.some((chunk) => chunk.bloom_filter_offset !== null);
  const loses = has("bloom") && hasBloomFilter && where?.includes("c = ") && !columns;
  return { rows: rows.filter(({ c }) => !(loses && Number(c) < 0)) };
}

const supports = has("reduces") ? ["count", "aggregate", "limit", "offset"] : undefined;
reply({ name: "faulty", version: "1.0", formats: ["parquet"], supports });
for await (const line of createInterface({ input: process.stdin })) {
  console.log("Readers print things of their own.");
  reply(await answer(JSON.parse(line)).catch(({ message }) => ({ error: message })));
}
