import { isRecord } from "../../schema/written.ts";
import { Cursor } from "../sql/cursor.ts";
import { call, named, value } from "../sql/expression.ts";
import { readCheck } from "../sql/parse-expression.ts";
import { findColumn, type SqlTable } from "../sql/script.ts";
import { type Token, tokenize } from "../sql/tokens.ts";

export type Entry = Record<string, unknown>;

/** A data test, or a constraint of a contract. */
interface Rule {
  name: string;
  settings: Entry;
}

/** Gives whether it could be followed. */
type RuleHandler = (table: SqlTable, columns: Token[], rule: Rule) => boolean;

const QUOTED = /(['"])(.*?)\1/g;

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function tokensOf(names: unknown[]): Token[] {
  return names.map((name) => ({ kind: "quoted", text: String(name), key: "", offset: 0 }));
}

function testOf(test: unknown): Rule {
  if (!isRecord(test)) return { name: String(test), settings: {} };
  const [name, stated] = test.test_name ? [String(test.test_name), test] : (Object.entries(test)[0] ?? []);
  const settings: Entry = Object(stated);
  return { name: String(name), settings: { ...settings, ...Object(settings.arguments) } };
}

export function rulesOf({ tests, data_tests, constraints }: Entry): Rule[] {
  return [
    ...[...listOf(tests), ...listOf(data_tests)].map(testOf),
    ...listOf(constraints)
      .filter(isRecord)
      .map((settings) => ({ name: String(settings.type), settings })),
  ].filter(({ settings }) => Object(settings.config).enabled !== false);
}

function addConditions(
  table: SqlTable,
  [column]: Token[],
  name: string,
  tests: [string, unknown[]][],
): boolean {
  const parts = tests.map(([test, values]) =>
    call(test, named(column!.text), ...values.map((each) => value(String(each)))),
  );
  table.checks.push({ title: `CHECK (${name} on ${column!.text})`, expression: call("AND", ...parts) });
  return true;
}

const requireValues: RuleHandler = (table, columns) => {
  for (const { text } of columns) findColumn(table, text)!.isRequired = true;
  return true;
};

const addKey: RuleHandler = (table, columns, { name }) => {
  table.keys.push({ columns, isPrimary: name === "primary_key" });
  return true;
};

const addChoices: RuleHandler = (table, columns, { name, settings }) => {
  const values = listOf(settings.values ?? settings.value_set).filter((each) => each !== null);
  return values.length > 0 && addConditions(table, columns, name, [["IN", values]]);
};

const addRange: RuleHandler = (table, columns, { name, settings }) => {
  const isStrict = settings.inclusive === false || settings.strictly === true;
  const ends: [string, unknown[]][] = [
    [isStrict ? ">" : ">=", [settings.min_value]],
    [isStrict ? "<" : "<=", [settings.max_value]],
  ];
  return addConditions(
    table,
    columns,
    name,
    ends.filter(([, [end]]) => end !== undefined && end !== null),
  );
};

/** The parent is `ref('model')`, `ref('package', 'model')` or `source('source', 'table')`. */
const addReference: RuleHandler = (table, columns, { settings: { to, field, to_columns } }) => {
  const names = Array.from(String(to).matchAll(QUOTED), (match) => match[2]!);
  const parent = /source\s*\(/.test(String(to)) ? names : names.slice(-1);
  const parentColumns = tokensOf(field === undefined ? listOf(to_columns) : [field]);
  if (parent.length > 0) table.foreignKeys.push({ columns, parent, parentColumns });
  return parent.length > 0;
};

function addExpression(table: SqlTable, expression: unknown): void {
  const source = { text: `(${expression})` };
  table.checks.push(readCheck(new Cursor(source, tokenize(source, false))));
}

const RULE_HANDLERS = new Map<string, RuleHandler>([
  ["not_null", requireValues],
  ["dbt_expectations.expect_column_values_to_not_be_null", requireValues],
  ["unique", addKey],
  ["primary_key", addKey],
  ["dbt_utils.unique_combination_of_columns", addKey],
  ["dbt_expectations.expect_column_values_to_be_unique", addKey],
  ["accepted_values", addChoices],
  ["dbt_expectations.expect_column_values_to_be_in_set", addChoices],
  ["dbt_utils.accepted_range", addRange],
  ["dbt_expectations.expect_column_values_to_be_between", addRange],
  ["relationships", addReference],
  ["foreign_key", addReference],
]);

/** `column` is the one under which the rule stands. A rule of the table names its own. */
export function applyRule(table: SqlTable, rule: Rule, column?: string): void {
  const { name, settings } = rule;
  const isExpression = name === "check" || name === "dbt_utils.expression_is_true";
  if (isExpression && !/\{[{%]/.test(String(settings.expression))) {
    // Under a column, this test states only what follows the column's name.
    addExpression(
      table,
      name === "check" || !column ? settings.expression : `"${column}" ${settings.expression}`,
    );
    return;
  }
  const own = column ?? settings.column_name;
  const names = listOf(
    settings.combination_of_columns ?? settings.columns ?? (own === undefined ? [] : [own]),
  );
  const areListed = names.length > 0 && names.every((each) => findColumn(table, String(each)));
  if (areListed && RULE_HANDLERS.get(name)?.(table, tokensOf(names), rule)) return;
  table.unfollowed.push(`Its values may fail ${name}${names.length > 0 ? ` on ${names.join(", ")}` : ""}.`);
}
