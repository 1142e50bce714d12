import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadDataset } from "../../src/spec/load.ts";
import { withFolder } from "../support/paths.ts";
import { cellsOf, valuesOf, withTables } from "./support.ts";

const EXAMPLE = "example\\.(com|net|org)";

test.for([
  [{ pattern: "ORD-####-??" }, /^ORD-\d{4}-[A-Z]{2}$/],
  [{ pattern: "\\#\\?\\*\\\\é😀***" }, /^#\?\*\\é😀[\dA-Z]{3}$/u],
  [{ ip: { minIp: "10.0.0.0", maxIp: "10.0.3.255" } }, /^10\.0\.[0-3]\.\d{1,3}$/],
  [{ realistic: "name" }, /^[A-Z][A-Za-z]+ [A-Z][A-Za-z]+$/],
  [{ realistic: "email" }, new RegExp(`^[a-z]+([._][a-z]+)?\\d*@${EXAMPLE}$`)],
  [{ realistic: "company" }, /^(\w+, \w+ and \w+|\w+(-\w+)? [A-Z]\w+)$/],
  [{ realistic: "url" }, new RegExp(`^https://[a-z]+\\.${EXAMPLE}/[a-z]+-[a-z]+$`)],
  [{ realistic: "sentence" }, /^[A-Z][a-z]*( [a-z]+){3,9}\.$/],
  [{ realistic: "countryCode" }, /^[A-Z]{2}$/],
])("%j has its form", async ([keys, form]) => {
  const values = await valuesOf({ type: "string", nullRatio: 0, ...keys }, 3000);
  expect(values.filter((value) => !form.test(value))).toEqual([]);
  expect(new Set(values).size).toBeGreaterThan(240);
});

test("templates and offsets follow their row, at any depth and with edge values", () => {
  const fields = [
    { name: "outer", type: "string", template: "<{label}>" },
    { name: "label", type: "string", template: "{{{day}}}: {text}/{amount}" },
    { name: "day", type: "date", nullRatio: 0.2, min: "2020-01-01", max: "2020-12-31" },
    { name: "text", type: "string" },
    { name: "amount", type: "decimal(20,2)", min: 1, max: 5 },
    { name: "less", type: "decimal(20,2)", offset: { from: "amount", min: -3, max: "-0.01" } },
  ];
  const nested = { name: "nested", type: "list", element: { type: "struct", fields } };
  const holds = `"outer" IS NOT DISTINCT FROM '<{' || day || '}: ' || text || '/' || amount || '>'
    AND (amount - less BETWEEN 0.01 AND 3 OR amount IS NULL AND less IS NULL)`;
  return withTables(
    { name: "t", numRows: 40_000, edges: true, columns: [...fields, nested] },
    {},
    async (ask) => {
      for (const rows of ["t", "(SELECT unnest(nested, recursive := true) FROM t)"]) {
        const facts = `bool_and(coalesce(${holds}, false)), bool_or("outer" IS NULL), max(length("outer")) > 1e6`;
        expect(await ask(`SELECT ${facts} FROM ${rows}`)).toEqual([true, true, true]);
      }
    },
  );
});

test.for(["7\n8\n9", "\uFEFF7\r\n8\r\n9\r\n\r\n", "7\r8\r\r9\r"])(
  "the value file %j is found beside its spec",
  (text) =>
    withFolder(async (folder) => {
      const columns = ["string", "int8"].map((type) => ({
        name: type,
        type,
        file: "lists/a.txt",
        nullRatio: 0,
      }));
      mkdirSync(join(folder, "lists"));
      writeFileSync(join(folder, "lists/a.txt"), text);
      writeFileSync(join(folder, "spec.json"), JSON.stringify({ columns }));
      const cells = cellsOf((await loadDataset(join(folder, "spec.json"))).tables[0]);
      expect(new Set(cells.string)).toEqual(new Set(["7", "8", "9"]));
      expect(new Set(cells.int8)).toEqual(new Set([7n, 8n, 9n]));
    }),
);

test.for(["01", "0123456789abcdef", "012", "aé"])(
  "unique text of %j fills its whole space",
  async (chars) => {
    const count = [...chars].length ** 3;
    const values = await valuesOf({ type: "string", chars, length: 3, unique: true, nullRatio: 0 }, count);
    expect(new Set(values).size).toBe(count);
  },
);
