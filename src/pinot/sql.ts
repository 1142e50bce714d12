export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** Pinot reads a quoted value as the type of the column that it is compared with, which keeps every digit. */
export function quoteValue(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
