import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { formatHtmlReport, formatReport, verify } from "../../src/index.ts";
import { damageIn, specOf, verified } from "../verify/support.ts";
import { CELL_KINDS, DUCKDB_TYPES, ORDERS, RULES, SHOP, shop, slippedIn, useCleaner } from "./support.ts";

const { generated, saved, cleaned } = useCleaner();
const CLEAN = { ...ORDERS, expect: "clean" };
const REJECTED = { ...ORDERS, expect: "rejected" };
let source: string;

beforeAll(async () => {
  source = `'${join(await generated(SHOP), "orders.parquet")}'`;
});

function forgetting(kind) {
  return cleaned(source, { rules: CELL_KINDS.filter((each) => each !== kind).map((each) => RULES[each]) });
}

test.for(CELL_KINDS)("both reports name %s where a pipeline lacks its rule", async (kind) => {
  const { good, bad } = await forgetting(kind);
  for (const report of [await verified(SHOP, good, CLEAN), await verified(SHOP, bad, REJECTED)]) {
    expect(report.passed).toBe(false);
    expect(slippedIn(report)).toEqual([kind]);
    const { rowCount, slipped } = report.dirtyKinds.find((each) => each.kind === kind);
    expect(slipped.count).toBe(rowCount);
  }
});

test("the text and the page show the kinds", async () => {
  const report = await verify(SHOP, (await forgetting("orphan")).good, CLEAN);
  expect(formatReport(report)).toMatch(/Dirty rows slipped through:\n {2}orphan, (\d+) of \1 rows/);
  expect(formatHtmlReport(report)).toMatch(/Slipped through[\s\S]*<td>orphan<\/td>/);
});

test("the kinds are those of the format that was generated, whatever the target's is", async () => {
  const path = join(await generated(SHOP, { format: "csv" }), "orders.csv");
  const loaded = `read_csv('${path}', auto_detect = false, header = true, quote = '"', escape = '"', columns = ${DUCKDB_TYPES}, store_rejects = true)`;
  const { good } = await cleaned(loaded, {
    rules: [RULES.orphan, RULES["null-in-required"], RULES["repeated-key"]],
  });
  expect(slippedIn(await verified(SHOP, good, CLEAN))).toEqual(["out-of-range"]);
});

test("a pipeline that rejects clean rows fails twice", async () => {
  const { good, bad } = await cleaned(source, { rules: [...Object.values(RULES), "quantity = 7"] });
  const { lost } = damageIn(await verified(SHOP, good, CLEAN));
  expect(lost).toBeGreaterThan(0);
  const quarantine = await verified(SHOP, bad, REJECTED);
  expect(quarantine.passed).toBe(false);
  expect(quarantine.problems).toEqual([expect.stringMatching(`^${lost} clean rows rejected`)]);
});

test("a quarantine may hold its keys as text, but not twice, and no unknown ones", async () => {
  const { bad } = await cleaned(source);
  const reportOn = async (query, name?) => verified(SHOP, await saved(query, name), REJECTED);
  expect((await reportOn(`SELECT id::TEXT AS id, 'why' AS reason FROM '${bad}'`)).passed).toBe(true);
  expect((await reportOn(`SELECT 'why' AS reason, id FROM '${bad}'`, "out.csv")).passed).toBe(true);
  expect((await reportOn(`FROM '${bad}' UNION ALL FROM '${bad}'`)).rows.doubled.count).toBeGreaterThan(0);
  expect(damageIn(await reportOn(`FROM '${bad}' UNION ALL SELECT 5000`))).toEqual({ extra: 1 });
  const shifted = (by) => reportOn(`SELECT (id::HUGEINT + ${by})::DECIMAL(38, 0) AS id FROM '${bad}'`);
  expect((await shifted(0n)).passed).toBe(true);
  expect((await shifted(2n ** 64n)).passed).toBe(false);
  expect(slippedIn(await reportOn(`FROM '${bad}' LIMIT 0`))).not.toEqual([]);
});

test("a clean table combines with a filter and a projection", async () => {
  const { good } = await cleaned(source);
  const target = await saved(`SELECT id, day FROM '${good}' WHERE quantity > 50`);
  const report = await verified(SHOP, target, { ...CLEAN, where: "quantity > 50", columns: ["id", "day"] });
  expect(report.passed).toBe(true);
});

test.for([20, 50, 80])("a filter above %i that hides dirty rows leaves the others' kinds", async (least) => {
  const { good } = await cleaned(source, { rules: [RULES["repeated-key"]] });
  const where = `quantity > ${least}`;
  const report = await verified(SHOP, await saved(`FROM '${good}' WHERE ${where}`), { ...CLEAN, where });
  expect(slippedIn(report)).toEqual(CELL_KINDS.filter((kind) => kind !== "repeated-key"));
});

test.for(["parquet", "orc", "avro", "arrow"])(
  "without expect, %s holds the rows as generated",
  async (format) => {
    expect((await verify(SHOP, await generated(SHOP, { format }), { threads: 1 })).passed).toBe(true);
  },
);

test("without expect, a cleaned table and broken text both advise it", async () => {
  expect((await verified(SHOP, (await cleaned(source)).good, ORDERS)).hint).toContain('expect: "clean"');
  const text = await generated(SHOP, { format: "csv" });
  await expect(verify(SHOP, text, ORDERS)).rejects.toThrow('expect: "clean"');
});

test("what cannot take effect is refused", async () => {
  const { bad } = await cleaned(source);
  await expect(verify(shop({}), bad, CLEAN)).rejects.toThrow("needs dirty rows");
  await expect(verify(SHOP, bad, { ...REJECTED, where: "id > 1" })).rejects.toThrow("by its keys alone");
  const keyless = specOf([{ name: "id", type: "int64" }]);
  await expect(verify(keyless, bad, { dirty: 0.1, expect: "rejected" })).rejects.toThrow("rowId");
});
