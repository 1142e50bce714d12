import { unsupported } from "../base/error.ts";
import { option, refuseOption } from "../base/options.ts";
import { Workspace } from "../batch/workspace.ts";
import type { ScanRegistries } from "../scan/reading.ts";
import { loadDataset } from "../spec/load.ts";
import { checkWholeNumber } from "../threads/options.ts";
import { planCases } from "./cases/plan.ts";
import { builtInSubjects, type Subject, subjectsOfSpec } from "./cases/subjects.ts";
import { type Cause, Causes } from "./causes.ts";
import { type Catalogue, fileCatalogue } from "./files/catalogue.ts";
import { TABLE_CATALOGUE } from "./files/table-features.ts";
import { saveFinding } from "./finding-folder.ts";
import { Laboratory, plainestSample } from "./laboratory.ts";
import { openTestedReader } from "./readers/open-reader.ts";
import type { Reader } from "./readers/reader.ts";
import { failuresOf, matrixOf } from "./report/matrix.ts";
import { loadReport } from "./report/saved.ts";
import { haveSameCause } from "./same-cause.ts";
import { Search } from "./search.ts";
import type { ReaderFailure, ReaderFinding, ReaderReport, TestedFormat, TestReaderOptions } from "./types.ts";

const DEFAULT_OUTPUT = "reader-findings";
const DEFAULT_SEED = 42n;
const CASES_AT_ONCE = 24;
const MOST_TIMEOUT = 86_400;
const SHOWN_REASONS = 3;

interface Target {
  catalogue: Catalogue;
  subjects: Subject[];
}

function checkOptions({ cases, timeout, seed, formats, output, threads }: TestReaderOptions): void {
  if (threads !== undefined) checkWholeNumber("threads", threads, 1, CASES_AT_ONCE);
  if (cases !== undefined) checkWholeNumber("cases", cases, 1, Number.MAX_SAFE_INTEGER);
  if (typeof seed === "number")
    checkWholeNumber("seed", seed, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER);
  if (timeout !== undefined && !(timeout > 0 && timeout <= MOST_TIMEOUT))
    refuseOption("timeout", `must be above 0 and at most ${MOST_TIMEOUT} seconds.`);
  if (formats?.length === 0) refuseOption("formats", "is empty. Name a format, or leave it out.");
  if (output?.includes("://")) refuseOption("output", "must be a local folder.");
}

async function targetsOf(
  reader: Reader,
  { formats = reader.formats, spec, signal }: TestReaderOptions,
): Promise<Target[]> {
  const foreign = formats.find((format) => !reader.formats.includes(format));
  if (foreign)
    refuseOption("formats", `has ${foreign}, but ${reader.name} reads ${reader.formats.join(", ")}.`);
  const dataset = spec === undefined ? undefined : await loadDataset(spec, { signal });
  const targetOf = async (format: TestedFormat) => ({
    catalogue: format === "iceberg" ? TABLE_CATALOGUE : await fileCatalogue(format),
    subjects: dataset ? subjectsOfSpec(new Workspace(), dataset.tables, format) : builtInSubjects(format),
  });
  return Promise.all([...new Set(formats)].map(targetOf));
}

async function runSearch(
  reader: Reader,
  laboratory: Laboratory,
  knownIds: string[],
  options: TestReaderOptions,
): Promise<ReaderReport> {
  const { output = DEFAULT_OUTPUT, failOnRefusal = false, signal } = options;
  const seed = BigInt(options.seed ?? DEFAULT_SEED);
  const targets = await targetsOf(reader, options);
  const findings: ReaderFinding[] = [];
  const described = new Map<Cause, { failure: ReaderFailure; finding: ReaderFinding }>();
  const causes = new Causes(laboratory, async (cause) => {
    const { catalogue } = targets.find((target) => target.catalogue.format === cause.sample.format)!;
    const isKnown = knownIds.includes(cause.id);
    // A failure that the baseline lacks must not hide behind a known one.
    const earlier = [...described].find(
      ([other, { finding }]) => finding.isKnown === isKnown && haveSameCause(other, cause),
    )?.[1].finding;
    const failure = await saveFinding({ laboratory, reader, output }, catalogue, cause, earlier);
    if (earlier) {
      earlier.related.push(failure);
      described.set(cause, { failure, finding: earlier });
      return;
    }
    const fails = !isKnown && (failure.kind !== "refusal" || failOnRefusal);
    const finding = { ...failure, isKnown, fails, related: [] };
    findings.push(finding);
    described.set(cause, { failure: finding, finding });
    options.onFinding?.(finding);
  });
  const search = new Search(laboratory, causes, seed);

  // A reader that fails on the plainest file of a format would fail on all the others.
  const readable: Target[] = [];
  for (const target of targets) {
    const { format } = target.catalogue;
    const answer = await laboratory.begin(format);
    if (answer.kind === "rows") readable.push(target);
    else if (answer.kind === "crash" || answer.kind === "hang" || targets.length > 1)
      await search.runOne(target.catalogue, plainestSample(format));
    if (
      answer.kind !== "rows" &&
      target === targets.at(-1) &&
      readable.length === 0 &&
      findings.every(({ kind }) => kind === "refusal")
    ) {
      throw unsupported(
        `${reader.name} does not read the plainest ${format} file, so nothing was tested. Check its adapter, or ${option("formats")}.\n${answer.message}`,
      );
    }
  }
  const plan = planCases(readable, seed, options.cases);
  const caseCount = readable.length > 0 ? plan.count : 0;
  for (let index = 0; index < caseCount; index += CASES_AT_ONCE) {
    signal?.throwIfAborted();
    options.onProgress?.({ casesDone: index, caseCount });
    const length = Math.min(CASES_AT_ONCE, caseCount - index);
    await search.run(
      Array.from({ length }, (_, at) => plan.at(index + at)),
      index,
    );
  }
  options.onProgress?.({ casesDone: caseCount, caseCount });
  if (search.checked.size === 0 && findings.length === 0) {
    const reasons = new Set(Array.from(search.differences.values(), ({ message }) => message));
    throw unsupported(
      [`No rows of ${reader.name} could be compared, so nothing was tested. Check its adapter.`, ...reasons]
        .slice(0, 1 + SHOWN_REASONS)
        .join("\n"),
    );
  }
  for (const [{ types }, { failure }] of described) failure.types = [...types];
  return {
    reader: { name: reader.name, version: reader.version },
    passed: !findings.some(({ fails }) => fails),
    seed: String(seed),
    cases: caseCount,
    reads: laboratory.readCount,
    findings,
    differences: [...search.differences.values()],
    matrix: targets.flatMap((target) => matrixOf(target, search, findings)),
  };
}

export async function runReaderTest(
  registries: ScanRegistries,
  options: TestReaderOptions,
): Promise<ReaderReport> {
  checkOptions(options);
  const baseline =
    options.baseline === undefined ? undefined : await loadReport(options.baseline, "baseline");
  const { readers, close } = await openTestedReader(registries, options);
  let laboratory: Laboratory | undefined;
  try {
    laboratory = new Laboratory(readers, registries.openers);
    const knownIds = baseline?.findings.flatMap(failuresOf).map(({ id }) => id);
    return await runSearch(readers[0]!, laboratory, knownIds ?? [], options);
  } finally {
    await close();
    await laboratory?.close();
  }
}
