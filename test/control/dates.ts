import { literalsOf, vectorOfLiterals } from "../../src/batch/literals.ts";
import type { FixedVector } from "../../src/batch/vector.ts";
import { Workspace } from "../../src/batch/workspace.ts";
import { formatDatePattern } from "../../src/text/date-pattern.ts";

const workspace = new Workspace();

export function formatted(pattern: string, instants: (bigint | null)[]): string[] {
  return workspace.scratch.scoped(() => {
    const vector = vectorOfLiterals(workspace, { kind: "timestamp", unit: "ms", utc: true }, instants);
    const texts = formatDatePattern(workspace, pattern, vector as FixedVector);
    return literalsOf(workspace, { kind: "string" }, texts) as string[];
  });
}

export function instant(iso: string): bigint {
  return BigInt(Date.parse(iso));
}
