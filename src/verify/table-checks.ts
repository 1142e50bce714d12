import { badOption, LakeproofError } from "../base/error.ts";
import { option, refuseAny, refuseOption } from "../base/options.ts";
import { suggest } from "../base/suggest.ts";
import type { Field } from "../schema/types.ts";
import type { Table } from "../spec/dataset.ts";
import { fieldsOf } from "../spec/facts.ts";
import { checkColumnFlags } from "./column-flags.ts";
import { lossesMeantFor } from "./losses/accept.ts";
import type { VerifyOptions } from "./options.ts";
import { loadSettings, type TableCheck } from "./settings.ts";

// Which tables are verified, and under which options: the same for all, or each one's own from the settings.

const ONE_TABLE_OPTIONS = ["where", "columns", "rename"] as const;

/** Every column that a table has at any time. */
function knownFields(table: Table): Field[] {
  return [...fieldsOf(table), ...(table.history?.schemas.flat() ?? table.changes?.evolvedFields ?? [])];
}

export function planChecks(tables: Table[], options: VerifyOptions): TableCheck[] {
  const { settings, table } = options;
  const names = tables.map(({ name }) => name);
  if (settings === undefined) return names.map((name, index) => ({ name, index }));
  const reason = `${option("settings")} gives each table its own`;
  refuseAny([...ONE_TABLE_OPTIONS, "ignoreColumns", "accept"], options, reason);
  const checks = loadSettings(settings, names);
  const listed = checks.map(({ name }) => name);
  if (table !== undefined && !listed.includes(table))
    throw badOption(`The settings have no table "${table}". ${suggest(table, listed)}`, "table");
  return checks;
}

export function uncheckedNotes(tables: Table[], checks: TableCheck[]): string[] {
  return tables
    .filter((_, index) => !checks.some((check) => check.index === index))
    .map(({ name }) => `The spec's table ${name} is not checked, since the settings take no table from it.`);
}

/** An error in a table's settings says whose they are. */
export function attributed({ name, settings }: TableCheck, error: unknown): unknown {
  if (!settings || !(error instanceof LakeproofError && error.code === "BAD_OPTION")) return error;
  return badOption(`In the settings of ${name}: ${error.message}`, "settings");
}

/** The options for each of the checks that are to run. */
export function optionsOfChecks(
  tables: Table[],
  checks: TableCheck[],
  options: VerifyOptions,
): VerifyOptions[] {
  const fields = checks.map(({ index }) => knownFields(tables[index]!));
  const allFields = fields.flat();
  const lone = ONE_TABLE_OPTIONS.find((name) => options[name] !== undefined);
  if (lone && checks.length > 1)
    refuseOption(lone, `is for one table. Name it with ${option("table")}, or use ${option("settings")}.`);
  checkColumnFlags(allFields, options);
  return checks.map((check, place) => {
    if (!check.settings)
      return { ...options, accept: lossesMeantFor(fields[place]!, allFields, options.accept ?? {}) };
    try {
      checkColumnFlags(fields[place]!, check.settings);
    } catch (error) {
      throw attributed(check, error);
    }
    return { ...options, ...check.settings };
  });
}
