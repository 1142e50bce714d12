import { isDeepStrictEqual } from "node:util";
import { typeName } from "../schema/type-syntax.ts";
import type { Literal } from "../schema/types.ts";
import { fillCase, type PlannedCase } from "./cases/plan.ts";
import type { Pool } from "./cases/rows.ts";
import { NO_ROWS, type Query, rowsOf, type Sample } from "./cases/sample.ts";
import type { Subject } from "./cases/subjects.ts";
import { coreValues, edgeValues } from "./cases/values.ts";
import type { Causes } from "./causes.ts";
import type { Catalogue } from "./files/catalogue.ts";
import { acceptedOf, isBeyondFormat } from "./files/held-rows.ts";
import { judge } from "./judge.ts";
import type { Laboratory, Specimen } from "./laboratory.ts";
import type { Trial } from "./shrink.ts";
import type { ReaderDifference } from "./types.ts";
import type { Verdict } from "./verdict.ts";

interface Outcome extends Trial {
  catalogue: Catalogue;
  verdict: Verdict;
}

type Attempt = (sample: Sample, query: Query, specimen?: Specimen) => Promise<Verdict>;

/** Finds the values that the reader gives back from a control file, so that no other hides what a layout does. */
async function screen({ format }: Catalogue, { field, examples }: Subject, attempt: Attempt): Promise<Pool> {
  const sound = (candidates: Literal[]) =>
    acceptedOf(candidates, async (values) => {
      const sample = { format, field, rows: rowsOf(values), features: [], isControl: true };
      return (await attempt(sample, {})).isChecked === true;
    });
  const core = coreValues(field.type);
  if ((await sound(core.slice(0, 1))).length === 0) return { field, core: [], all: [] };
  const isAmong = (values: Literal[], value: Literal) =>
    values.some((each) => isDeepStrictEqual(each, value));
  const further = [...edgeValues(field.type), ...examples].filter((value) => !isAmong(core, value));
  const all = await sound([...core, ...further]);
  return { field, core: core.filter((value) => isAmong(all, value)), all };
}

/** Runs cases, hands their failures on, and keeps what the support matrix needs. */
export class Search {
  readonly differences = new Map<string, ReaderDifference>();
  /** Each format with each type and feature of which a file came back right. */
  readonly checked = new Set<string>();
  readonly #laboratory: Laboratory;
  readonly #causes: Causes;
  readonly #seed: bigint;
  readonly #pools = new Map<Subject, Promise<Pool>>();

  constructor(laboratory: Laboratory, causes: Causes, seed: bigint) {
    this.#laboratory = laboratory;
    this.#causes = causes;
    this.#seed = seed;
  }

  /** Reads the cases side by side, and then takes their outcomes in order, so that timing changes no finding. */
  async run(cases: PlannedCase[], firstIndex: number): Promise<void> {
    const runs = await Promise.allSettled(cases.map((each, at) => this.#outcomesOf(each, firstIndex + at)));
    for (const run of runs) {
      if (run.status === "rejected") throw run.reason;
      for (const outcome of run.value) await this.#record(outcome);
    }
    this.#laboratory.tidy();
  }

  async runOne(catalogue: Catalogue, sample: Sample): Promise<void> {
    await this.#record({ catalogue, sample, query: {}, verdict: await this.#verdictOf(sample, {}) });
  }

  async #outcomesOf(planned: PlannedCase, index: number): Promise<Outcome[]> {
    const { catalogue, subject } = planned;
    const outcomes: Outcome[] = [];
    const attempt: Attempt = async (sample, query, specimen) => {
      const verdict = await this.#verdictOf(sample, query, specimen);
      outcomes.push({ catalogue, sample, query, verdict });
      return verdict;
    };
    if (!this.#pools.has(subject)) this.#pools.set(subject, screen(catalogue, subject, attempt));
    const pool = await this.#pools.get(subject)!;
    if (pool.core.length === 0) return outcomes;
    const { sample, queries } = fillCase(planned, pool, this.#seed, index);
    const specimen = await this.#laboratory.write(sample);
    if (!(await attempt(sample, {}, specimen)).takesFilters) return outcomes;
    for (const query of queries)
      if ((await attempt(sample, query, specimen)).failure?.kind === "crash") break;
    return outcomes;
  }

  async #verdictOf(sample: Sample, query: Query, specimen?: Specimen): Promise<Verdict> {
    if (this.#causes.predictsCrash({ sample, query })) return {};
    try {
      specimen ??= await this.#laboratory.write(sample);
    } catch (error) {
      if (!isBeyondFormat(error)) throw error;
      // A spec may have a type that only some formats hold.
      return { difference: `is not tested: ${error.message}` };
    }
    return judge(this.#laboratory, sample, specimen, query);
  }

  async #record({ catalogue, sample, query, verdict }: Outcome): Promise<void> {
    const { format, features } = sample;
    const type = typeName(sample.field.type);
    const names = [type, ...features, ...(sample.rows.length === 0 ? [NO_ROWS] : [])];
    if (verdict.isChecked) for (const name of names) this.checked.add(`${format} ${name}`);
    if (verdict.failure) await this.#causes.add(catalogue, { sample, query }, verdict.failure);
    if (verdict.difference) {
      // One example of each is enough.
      const key = `${format} ${type} ${verdict.difference.split(": ")[0]}`;
      const message = verdict.difference.split("\n")[0]!;
      if (!this.differences.has(key)) this.differences.set(key, { format, type, message });
    }
  }
}
