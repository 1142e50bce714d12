import { createHash } from "node:crypto";
import { typeName } from "../schema/type-syntax.ts";
import { isWhole, type Sample } from "./cases/sample.ts";
import type { Catalogue } from "./files/catalogue.ts";
import { isBeyondFormat } from "./files/held-rows.ts";
import { judge } from "./judge.ts";
import type { Laboratory } from "./laboratory.ts";
import {
  fewerFeatures,
  fewerRows,
  plainerFilters,
  plainerTypes,
  plainerValues,
  type Step,
  simplerQueries,
  type Trial,
} from "./shrink.ts";
import { gistOf, signatureOf } from "./signature.ts";
import { type Failure, HANGS } from "./verdict.ts";

/** A failure that is shrunk as far as it goes, and stands for all that shrink to the same. */
export interface Cause extends Trial {
  id: string;
  symptom: string;
  failure: Failure;
  types: Set<string>;
}

/** The steps that can change a failure's signature come first, since a known one needs no more. */
const STAGES: Step[][] = [
  [fewerFeatures, simplerQueries],
  [plainerTypes],
  [fewerRows, fewerFeatures, plainerTypes, plainerValues, plainerFilters],
];

/** How many failing tries shrinking may take. Each crash costs a start, and each hang a time-out. */
const MOST_TRIES = 400;
const TRY_COSTS = { wrong: 1, refusal: 1, crash: 25, hang: 100 };

/** A layout that is refused in the same words has one cause, whatever the type and the other layouts. */
function isSameRefusal(cause: Cause, { format, features }: Sample, failure: Failure): boolean {
  return (
    failure.kind === "refusal" &&
    cause.failure.kind === "refusal" &&
    cause.sample.format === format &&
    cause.sample.features.length > 0 &&
    cause.sample.features.every((name) => features.includes(name)) &&
    gistOf(cause.failure.message!) === gistOf(failure.message!)
  );
}

/** Shrinks failures, and merges those that come to the same features, family of types and symptom. */
export class Causes {
  readonly all: Cause[] = [];
  readonly #laboratory: Laboratory;
  readonly #onCause: (cause: Cause) => Promise<void>;
  /** Also by the signatures that a failure had on its way. */
  readonly #bySignature = new Map<string, Cause>();

  constructor(laboratory: Laboratory, onCause: (cause: Cause) => Promise<void>) {
    this.#laboratory = laboratory;
    this.#onCause = onCause;
  }

  /** Whether a known crash or hang would come again, at the price of another start. */
  predictsCrash({ sample, query }: Trial): boolean {
    return this.all.some(
      (cause) =>
        cause.failure.kind === "crash" &&
        cause.sample.format === sample.format &&
        !cause.query.condition === !query.condition &&
        cause.query.aggregate === query.aggregate &&
        !cause.query.slice === !query.slice &&
        cause.sample.features.every((name) => sample.features.includes(name)) &&
        (cause.types.has(typeName(sample.field.type)) ||
          (cause.symptom === HANGS && cause.sample.features.length > 0)),
    );
  }

  async add(catalogue: Catalogue, trial: Trial, failure: Failure): Promise<void> {
    const { columns, condition, aggregate } = trial.query;
    if (columns && condition && !aggregate) {
      // Rows of one column show the same fault by other symptoms.
      const unprojected = { ...trial, query: { ...trial.query, columns: undefined } };
      const whole = await this.#failureOf(catalogue, unprojected);
      if (whole?.kind === failure.kind) return this.add(catalogue, unprojected, whole);
    }
    for (const symptom of failure.symptoms) {
      const cause =
        this.all.find((each) => isSameRefusal(each, trial.sample, failure)) ??
        (await this.#trace(catalogue, trial, failure, symptom));
      cause.types.add(typeName(trial.sample.field.type));
    }
  }

  async #trace(catalogue: Catalogue, start: Trial, firstFailure: Failure, symptom: string): Promise<Cause> {
    let [trial, failure] = [start, firstFailure];
    let triesLeft = MOST_TRIES;
    const takeStep = async (step: Step): Promise<boolean> => {
      for (const simpler of step(trial)) {
        if (triesLeft-- <= 0) return false;
        const again = await this.#failureOf(catalogue, simpler);
        if (!again?.symptoms.includes(symptom)) continue;
        triesLeft -= TRY_COSTS[symptom === HANGS ? "hang" : again.kind];
        [trial, failure] = [simpler, again];
        return true;
      }
      return false;
    };

    const signatures = [signatureOf(trial, failure, symptom)];
    const known = () => this.#bySignature.get(signatures.at(-1)!);
    for (const steps of STAGES) {
      for (let isShrinking = !known(); isShrinking; ) {
        const before = trial;
        for (const step of steps) while (await takeStep(step));
        isShrinking = trial !== before && steps === STAGES.at(-1);
      }
      signatures.push(signatureOf(trial, failure, symptom));
    }
    let cause = known();
    if (!cause) {
      const id = createHash("sha256").update(signatures.at(-1)!).digest("hex").slice(0, 8);
      cause = { ...trial, id, symptom, failure, types: new Set([typeName(trial.sample.field.type)]) };
      this.all.push(cause);
      await this.#onCause(cause);
    }
    for (const signature of signatures) this.#bySignature.set(signature, cause);
    return cause;
  }

  async #failureOf(catalogue: Catalogue, { sample, query }: Trial): Promise<Failure | undefined> {
    if (!catalogue.allows(sample.features, sample.field)) return undefined;
    const laboratory = this.#laboratory;
    const specimen = await laboratory.write(sample).catch((error) => {
      // A step may ask for something that the format cannot hold.
      if (!isBeyondFormat(error)) throw error;
    });
    if (!specimen) return undefined;
    if (!isWhole(query) && !(await judge(laboratory, sample, specimen, {})).takesFilters) return undefined;
    return (await judge(laboratory, sample, specimen, query)).failure;
  }
}
