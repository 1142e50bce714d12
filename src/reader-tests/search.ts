import { typeName } from "../schema/type-syntax.ts";
import type { Literal } from "../schema/types.ts";
import { fillCase, type PlannedCase } from "./cases/plan.ts";
import type { Pool } from "./cases/rows.ts";
import { type Query, rowsOf, type Sample } from "./cases/sample.ts";
import type { Subject } from "./cases/subjects.ts";
import { coreValues, edgeValues } from "./cases/values.ts";
import type { Causes } from "./causes.ts";
import type { Catalogue } from "./files/catalogue.ts";
import { judge, type Verdict } from "./judge.ts";
import type { Laboratory } from "./laboratory.ts";
import type { ReaderDifference } from "./types.ts";

/** Runs cases, hands their failures on, and keeps what the support matrix needs. */
export class Search {
  readonly differences = new Map<string, ReaderDifference>();
  /** Each format with each type and feature of which a file came back right. */
  readonly checked = new Set<string>();
  readonly #laboratory: Laboratory;
  readonly #causes: Causes;
  readonly #seed: bigint;
  readonly #pools = new Map<Subject, Pool>();

  constructor(laboratory: Laboratory, causes: Causes, seed: bigint) {
    this.#laboratory = laboratory;
    this.#causes = causes;
    this.#seed = seed;
  }

  async run(planned: PlannedCase, index: number): Promise<void> {
    const { catalogue, subject } = planned;
    const pool = this.#pools.get(subject) ?? (await this.#screen(catalogue, subject));
    this.#pools.set(subject, pool);
    if (pool.core.length === 0) return;
    const { sample, queries } = fillCase(planned, pool, this.#seed, index);
    if (!(await this.try(catalogue, sample, {})).takesFilters) return;
    for (const query of queries) await this.try(catalogue, sample, query);
  }

  async try(catalogue: Catalogue, sample: Sample, query: Query): Promise<Verdict> {
    if (this.#causes.predictsCrash({ sample, query })) return {};
    const verdict = await judge(this.#laboratory, sample, await this.#laboratory.write(sample), query);
    const { format, features } = sample;
    const type = typeName(sample.field.type);
    if (verdict.isChecked) for (const name of [type, ...features]) this.checked.add(`${format} ${name}`);
    if (verdict.failure) await this.#causes.add(catalogue, { sample, query }, verdict.failure);
    if (verdict.difference) {
      // One example of each is enough.
      const key = `${format} ${type} ${verdict.difference.split(": ")[0]}`;
      const message = verdict.difference.split("\n")[0]!;
      if (!this.differences.has(key)) this.differences.set(key, { format, type, message });
    }
    return verdict;
  }

  /** Finds the values that the reader gives back from a control file, so that no other hides what a layout does. */
  async #screen(catalogue: Catalogue, { field, examples }: Subject): Promise<Pool> {
    const sampleOf = (values: Literal[]): Sample => ({
      format: catalogue.format,
      field,
      rows: rowsOf(values),
      features: [],
      isControl: true,
    });
    const sound = async (values: Literal[]): Promise<Literal[]> => {
      if ((await this.try(catalogue, sampleOf(values), {})).isChecked) return values;
      if (values.length === 1) return [];
      const half = Math.ceil(values.length / 2);
      return [...(await sound(values.slice(0, half))), ...(await sound(values.slice(half)))];
    };
    const core = coreValues(field.type);
    if ((await sound(core.slice(0, 1))).length === 0) return { field, core: [], all: [] };
    return { field, core: await sound(core), all: await sound([...edgeValues(field.type), ...examples]) };
  }
}
