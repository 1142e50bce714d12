// As SQL quotes, and so do filters and the syntax of types: a quote inside is doubled.

export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function quoteValue(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}
