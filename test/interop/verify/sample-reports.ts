import type { ColumnSpec, VerifyReport } from "../../../src/index.ts";
import { ID, specOf, type usePipeline, verified } from "../../verify/support.ts";

type Pipeline = ReturnType<typeof usePipeline>;

export const HOSTILE_TABLE = `<img src=x onerror="document.title='broken'"> &amp; é`;
export const HOSTILE_COLUMN = `</title></style><b>bold</b><!-- $& '`;
const HOSTILE_VALUE = `<script>document.title='broken'</script>\u202e<a href=https://example.invalid>`;

const ORDERS = specOf([
  ID,
  {
    name: "customer",
    type: "string",
    fixedValues: ["Zoë Müller", "Ann Lee", "José Núñez", "Bo Chen"],
    nullRatio: 0,
  },
  { name: "amount", type: "decimal(9,2)", min: "1", max: "500", nullRatio: 0 },
]);

/** Reports of real runs, in which DuckDB did the damage. */
export function sampleReports({ piped }: Pipeline) {
  async function reportOf(spec, query: string, name: string, options = {}): Promise<VerifyReport> {
    const table = await verified(spec, await piped(spec, query), options);
    return { passed: table.passed, tables: [{ ...table, name }] };
  }

  const passing = () => reportOf(ORDERS, "SELECT id, customer, amount FROM t", "customers");

  const narrow = () =>
    reportOf(
      ORDERS,
      `WITH kept AS (SELECT id, strip_accents(customer) AS customer, round(amount, 1) AS amount FROM t WHERE id >= 8)
       FROM kept UNION ALL (FROM kept WHERE id = 9) UNION ALL SELECT 5000, 'Test', 0`,
      "orders",
    );

  /** Every tenth of 500 columns differs, and in more rows the later it stands. */
  function wide(): Promise<VerifyReport> {
    const names = Array.from({ length: 499 }, (_, index) => `metric_${index + 1}`);
    const columns = names.map(
      (name): ColumnSpec => ({ name, type: "int32", min: 1, max: 99_999, nullRatio: 0 }),
    );
    const cells = names.map((name, index) =>
      index % 10 === 9 ? `if(id * 10 <= ${index}, NULL, ${name}) AS ${name}` : name,
    );
    return reportOf(
      specOf([ID, ...columns], 100),
      `SELECT id, ${cells.slice(1).join(", ")} FROM t`,
      "metrics",
    );
  }

  function hostile(): Promise<VerifyReport> {
    const spec = specOf(
      [ID, { name: HOSTILE_COLUMN, type: "string", fixedValues: [HOSTILE_VALUE], nullRatio: 0 }],
      3,
    );
    const cells = `left("${HOSTILE_COLUMN}", 45) AS "${HOSTILE_COLUMN}"`;
    return reportOf(spec, `SELECT id + 1 AS id, ${cells}, 1 AS "<i>" FROM t`, HOSTILE_TABLE);
  }

  async function several(): Promise<VerifyReport> {
    return { passed: false, tables: [...(await passing()).tables, ...(await narrow()).tables] };
  }

  return { passing, narrow, wide, hostile, several };
}
