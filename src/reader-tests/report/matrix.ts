import { typeName } from "../../schema/type-syntax.ts";
import { NO_ROWS } from "../cases/sample.ts";
import type { Subject } from "../cases/subjects.ts";
import type { Catalogue } from "../files/catalogue.ts";
import type { Search } from "../search.ts";
import type { ReaderFailure, ReaderFinding, SupportEntry } from "../types.ts";

const WORST_FIRST = ["wrong", "crash", "refusal"] as const;

export function failuresOf(finding: ReaderFinding): ReaderFailure[] {
  return [finding, ...finding.related];
}

/** A finding counts against the layouts that it needs, or against its types if it needs none of the catalogue's. */
export function matrixOf(
  { catalogue: { format, features }, subjects }: { catalogue: Catalogue; subjects: Subject[] },
  search: Search,
  allFindings: ReaderFinding[],
): SupportEntry[] {
  const findings = allFindings.filter((finding) => finding.format === format);
  const differing = [...search.differences.values()].filter((each) => each.format === format);
  function entry(
    axis: SupportEntry["axis"],
    name: string,
    counts: (failure: ReaderFailure) => boolean,
  ): SupportEntry {
    const own = findings.filter((finding) => failuresOf(finding).some(counts));
    const worst = WORST_FIRST.find((kind) => own.some((finding) => finding.kind === kind));
    const rest = search.checked.has(`${format} ${name}`) ? "passed" : "skipped";
    const support = worst ?? (differing.some(({ type }) => type === name) ? "differs" : rest);
    return { format, axis, name, support, findings: own.map(({ id }) => id) };
  }
  // A fault with GZIP in several members is none of GZIP.
  const isOnlyNeeded = (name: string, layout: string[]) =>
    features.some((other) => layout.includes(other.name) && other.needs?.includes(name));
  const layouts = [...features.map(({ name }) => name), NO_ROWS];
  const isOfTypes = ({ layout }: ReaderFailure) => !layouts.some((name) => layout.includes(name));
  const types = new Set(subjects.map(({ field }) => typeName(field.type)));
  return [
    ...Array.from(types, (name) =>
      entry("type", name, (failure) => isOfTypes(failure) && failure.types.includes(name)),
    ),
    ...layouts.map((name) =>
      entry("layout", name, ({ layout }) => layout.includes(name) && !isOnlyNeeded(name, layout)),
    ),
  ];
}
