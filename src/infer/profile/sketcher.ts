import { PRIORITY_STEP, Trend } from "#kernels/profile";
import type { Address, Arena } from "../../batch/arena.ts";
import { summarizeInPlace } from "../../batch/extremes.ts";
import { literalAt, literalOfSpan } from "../../batch/literals.ts";
import { dropNulls, flatten, take } from "../../batch/select.ts";
import {
  type BytesVector,
  countValid,
  elementsOf,
  type FixedVector,
  type FlatVector,
  fixedVector,
  flatArguments,
  type LeafVector,
  type ListVector,
  lengthsOf,
  type StructVector,
  spanOf,
  type Vector,
} from "../../batch/vector.ts";
import type { Workspace } from "../../batch/workspace.ts";
import { orderOf } from "../../schema/layout.ts";
import { childrenOf } from "../../schema/traverse.ts";
import { type DataType, isIntegral, isText, type PrimitiveType } from "../../schema/types.ts";
import { DistinctCounter, type DistinctEntries } from "./distinct-counter.ts";
import { RowSample, type SampledRows } from "./row-sample.ts";
import {
  emptySketch,
  joinBounds,
  joinOrders,
  MOST_SAMPLED_BYTES,
  type Ordered,
  type Sketch,
} from "./sketch.ts";

export interface TaskSketch {
  sketch: Sketch;
  distinct: DistinctEntries;
  sample: SampledRows;
}

/** Sketches one field, and those inside it, in the rows that one thread reads. */
export class Sketcher {
  readonly #workspace: Workspace;
  readonly #type: DataType;
  readonly #children: Sketcher[];
  readonly #distinct: DistinctCounter;
  readonly #sample: RowSample;
  #sketch = emptySketch();
  #nextPriority = 0;
  #isUnordered = false;

  constructor(workspace: Workspace, arena: Arena, type: DataType, capacity: number) {
    this.#workspace = workspace;
    this.#type = type;
    this.#sample = new RowSample(workspace, capacity);
    this.#distinct = new DistinctCounter(workspace, arena, capacity);
    this.#children = childrenOf(type).map((child) => new Sketcher(workspace, arena, child.type, capacity));
  }

  startTask(firstPriority: number): void {
    this.#nextPriority = firstPriority;
    for (const child of this.#children) child.startTask(firstPriority);
  }

  add(vector: Vector): void {
    const workspace = this.#workspace;
    const count = countValid(workspace, vector);
    this.#sketch.count += count;
    if (count === 0) return;
    if (vector.kind === "struct") this.#addFields(vector);
    else if (vector.kind === "list") this.#addList(vector);
    else workspace.scratch.scoped(() => this.#addLeaf(dropNulls(workspace, vector)));
  }

  /** What has been added since the task began: this field first, and then those inside it. */
  finishTask(): TaskSketch[] {
    const own = { sketch: this.#sketch, distinct: this.#distinct.drain(), sample: this.#sample.drain() };
    this.#sketch = emptySketch();
    return [own, ...this.#children.flatMap((child) => child.finishTask())];
  }

  #addFields({ fields }: StructVector): void {
    for (const [index, field] of fields.entries()) this.#children[index]!.add(field);
  }

  #addList(list: ListVector): void {
    this.#addLengths(list);
    const entries = elementsOf(this.#workspace, list);
    if (this.#type.kind === "map") this.#addFields(entries as StructVector);
    else this.#children[0]!.add(entries);
  }

  #addLengths(vector: BytesVector | ListVector): void {
    const workspace = this.#workspace;
    const { offsets, length, validity } = vector;
    this.#sketch.totalLength += workspace.uint32At(offsets, length) - workspace.uint32At(offsets, 0);
    const { min, max } = summarizeInPlace(
      workspace,
      { ...lengthsOf(workspace, vector), validity },
      "unsigned",
    );
    const bounds = { min: workspace.uint32At(min!.address, 0), max: workspace.uint32At(max!.address, 0) };
    this.#sketch.lengths = joinBounds(this.#sketch.lengths, bounds);
  }

  #addLeaf(vector: LeafVector): void {
    const workspace = this.#workspace;
    const type = this.#type as PrimitiveType;
    const values = flatten(workspace, vector);
    const isNumeric = isIntegral(type) || type.kind === "float";
    if (values.kind === "bytes") this.#addLengths(values);
    else if (isNumeric) this.#addRange(type, values);
    if (isIntegral(type)) this.#addOrder(values as FixedVector);
    if (isNumeric || isText(type)) this.#addSample(values);

    const isRepetitive = vector.kind === "dictionary" && vector.dictionary.length < vector.length;
    const hashes = isRepetitive
      ? take(workspace, this.#hash(vector.dictionary), { indices: vector.indices, count: vector.length })
          .values
      : this.#hash(values).values;
    for (const slot of this.#distinct.add(hashes, values.length)) {
      if (spanOf(workspace, values, slot, 1).length > MOST_SAMPLED_BYTES) continue;
      const hash = workspace.view.getBigUint64(hashes + slot * 8, true);
      this.#sketch.firstValues.set(hash, literalAt(workspace, type, values, slot));
    }
  }

  #hash(values: FlatVector): FixedVector {
    const { kernels, scratch } = this.#workspace;
    const { length } = values;
    const hashes: Address = scratch.allocate(length * 8);
    if (values.kind === "fixed" && isIntegral(this.#type))
      kernels.hashIntegers(values.values, values.width, true, length, hashes);
    else kernels.hashByteStrings(...flatArguments(values), length, hashes);
    return fixedVector(hashes, 8, length);
  }

  #addRange(type: PrimitiveType, values: FixedVector): void {
    const workspace = this.#workspace;
    const { min, max } = summarizeInPlace(workspace, values, orderOf(type)!);
    if (!min || !max) return;
    const [least, greatest] = [min, max].map((span) => literalOfSpan(workspace, type, span) as Ordered);
    this.#sketch.range = joinBounds(this.#sketch.range, { min: least!, max: greatest! });
  }

  #addOrder(vector: FixedVector): void {
    const workspace = this.#workspace;
    const { values, width, length } = vector;
    const trend = this.#isUnordered ? Trend.unordered : workspace.kernels.trendOf(values, width, length);
    const [first, last] = [0, length - 1].map(
      (slot) => literalAt(workspace, this.#type, vector, slot) as bigint,
    );
    this.#sketch.order = joinOrders(this.#sketch.order, { trend, first: first!, last: last! });
    this.#isUnordered = trend === Trend.unordered;
  }

  #addSample(values: FlatVector): void {
    this.#sample.add(values, this.#nextPriority);
    this.#nextPriority = (this.#nextPriority + Math.imul(values.length, PRIORITY_STEP)) >>> 0;
  }
}
