import { Decoding, Failure as FailureKind, type ReadStep, ReadStepLayout } from "#kernels/avro";
import { sumBy } from "../../../base/sum.ts";
import type { Address, Span } from "../../../batch/arena.ts";
import { checkUtf8 } from "../../../batch/expand.ts";
import { variantsOfGroups } from "../../../batch/variant-groups.ts";
import { ALL_VALID, type FlatVector, type Vector } from "../../../batch/vector.ts";
import type { Workspace } from "../../../batch/workspace.ts";
import { isText } from "../../../schema/types.ts";
import { bytesOfPieces } from "../../../text/parse-pieces.ts";
import type { Step } from "./plan.ts";

const NO_BRANCH = -1;

export interface Failure {
  step: Step;
  kind: Exclude<FailureKind, "none">;
  entryCount: number;
}

/** How many slots the children of a step that has `slotCount` get. */
export type ChildSlots = (step: Step, slotCount: number) => number;

export function bytesOfVectors(steps: Step[], slotCount: number, childSlots: ChildSlots): number {
  const ofStep = (step: Step): number =>
    slotCount * (step.width + 1) + bytesOfVectors(step.children, childSlots(step, slotCount), childSlots);
  return sumBy(steps, (step) => (step.isWanted ? ofStep(step) : 0));
}

function varintOfBranch(branch: number | undefined): number {
  return branch === undefined ? NO_BRANCH : branch * 2;
}

/** The plan and the vectors of one batch, in the scratch arena. */
export class BatchLayout {
  readonly #workspace: Workspace;
  readonly #steps: Step[];
  /** Each step's index in the plan. */
  readonly #positions = new Map<Step, number>();
  readonly #plan: Span;
  #rowCount = 0;

  constructor(workspace: Workspace, steps: Step[], rowCount: number, childSlots: ChildSlots) {
    this.#workspace = workspace;
    this.#steps = steps;
    const plan: Partial<ReadStep>[] = [];
    this.#layOut(steps, rowCount, childSlots, plan);
    this.#plan = workspace.copyInStructs(ReadStepLayout, plan);
  }

  /** Decodes the next rows of the batch. Returns the address after them, or 0 for a failure. */
  append(input: Span, rowCount: number): Address {
    const { address, length } = this.#plan;
    const cursor = this.#workspace.kernels.decodeAvroSlots(
      address,
      address + length,
      this.#rowCount,
      this.#rowCount + rowCount,
      input.address,
      input.address + input.length,
    );
    this.#rowCount += rowCount;
    return cursor;
  }

  failure(): Failure {
    const step = [...this.#positions.keys()].find((candidate) => this.#load(candidate).failure)!;
    const { failure, entryCount } = this.#load(step);
    return { step, kind: Object.keys(FailureKind)[failure] as Failure["kind"], entryCount };
  }

  columns(dictionaries: Map<Step, FlatVector>): Vector[] {
    return this.#vectorsOf(this.#steps, this.#rowCount, dictionaries);
  }

  #layOut(steps: Step[], slotCount: number, childSlots: ChildSlots, plan: Partial<ReadStep>[]): void {
    const workspace = this.#workspace;
    for (const step of steps) {
      const { decoding, width, isWanted, stored, target } = step;
      const hasValues = isWanted && decoding !== "record" && decoding !== "union";
      const values = hasValues ? workspace.scratch.allocate((slotCount + 1) * width) : 0;
      if (isWanted && decoding === "entries") workspace.view.setUint32(values, 0);
      const validity = isWanted ? workspace.scratch.allocate(slotCount) : 0;
      const capacity = childSlots(step, slotCount);
      const position = plan.length;
      this.#positions.set(step, position);
      plan.push({
        decoding: Decoding[decoding],
        valueBranch: varintOfBranch(stored.valueBranch),
        nullBranch: varintOfBranch(stored.nullBranch),
        size: target ? (position - this.#positions.get(target)!) * ReadStepLayout.byteLength : step.size,
        values,
        width,
        validity,
        slotCount,
        capacity,
      });
      this.#layOut(step.children, capacity, childSlots, plan);
      plan[position]!.extent = (plan.length - position) * ReadStepLayout.byteLength;
    }
  }

  /** The step as the kernel has left it. */
  #load(step: Step): ReadStep {
    const address = this.#plan.address + this.#positions.get(step)! * ReadStepLayout.byteLength;
    return ReadStepLayout.load(this.#workspace.view, address);
  }

  #vectorsOf(steps: Step[], length: number, dictionaries: Map<Step, FlatVector>): Vector[] {
    return steps.filter((step) => step.isWanted).map((step) => this.#vectorOf(step, length, dictionaries));
  }

  #vectorOf(step: Step, length: number, dictionaries: Map<Step, FlatVector>): Vector {
    const { values, entryCount, hasNulls, validity: flags } = this.#load(step);
    const validity = hasNulls ? flags : ALL_VALID;
    const { type } = step.stored.field;
    switch (step.decoding) {
      case "record":
      case "union": {
        const fields = this.#vectorsOf(step.children, length, dictionaries);
        const struct: Vector = { kind: "struct", length, validity, fields };
        if (type.kind !== "variant") return struct;
        const group = step.stored.children.map(({ field }) => field);
        return variantsOfGroups(this.#workspace, { kind: "struct", fields: group }, struct);
      }
      case "entries": {
        const fields = this.#vectorsOf(step.children, entryCount, dictionaries);
        const elements: Vector =
          type.kind === "map"
            ? { kind: "struct", length: entryCount, validity: ALL_VALID, fields }
            : fields[0]!;
        return { kind: "list", length, validity, offsets: values, elements };
      }
      case "symbol":
        return { kind: "dictionary", length, validity, indices: values, dictionary: dictionaries.get(step)! };
      case "bytes": {
        const vector = bytesOfPieces(this.#workspace, { address: values, count: length }, validity);
        if (isText(type)) checkUtf8(this.#workspace, vector);
        return vector;
      }
      default:
        return { kind: "fixed", length, validity, values, width: step.width };
    }
  }
}
