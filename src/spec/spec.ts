import type { Dataset, Overrides } from "./dataset.ts";
import type { Place } from "./problems.ts";
import { readTable } from "./table.ts";

export function readSpec(
  content: unknown,
  defaultName: string,
  overrides: Overrides,
  place: Place,
): Omit<Dataset, "format"> | undefined {
  const table = readTable(content, defaultName, overrides, place);
  return table && { name: table.name, tables: [table] };
}
