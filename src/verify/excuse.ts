import { literalAsJson } from "../schema/literal-format.ts";
import { childrenOf } from "../schema/traverse.ts";
import { type DataType, isNested, type Literal } from "../schema/types.ts";
import { type DeclaredLoss, LOSSES } from "./losses/registry.ts";
import { isSameValue, namesakeIn, pairFieldsOf, type Value } from "./values.ts";

/** An expected value and the found one, at any depth of a cell. */
export interface Pair {
  expected: Value;
  /** Absent for a field that the found struct lacks. */
  found: Value | undefined;
  /** The names of the fields that lead there from the column. */
  path: string[];
  /** The same as reports show it, with the places of items. */
  label: string;
}

/** A pair as some losses would leave it. */
interface Variant {
  expected: Value;
  found: Value;
  used: DeclaredLoss[];
}

function partOf(type: DataType, literal: Literal, place: number): Value {
  return { type, literal: (literal as Literal[])[place]! };
}

/** Lines up the entries of two maps by their keys. Those whose keys differ are left in their order. */
function entryPairs(pair: Pair, expected: Value, found: Value): Pair[] | undefined {
  const [ours, theirs] = [childrenOf(expected.type), pairFieldsOf(found.type)];
  const free = [...(found.literal as Literal[])];
  if (!theirs || free.includes(null)) return undefined;
  const side = (entry: Literal, other: Literal, place: number, label: string): Pair => ({
    expected: partOf(ours[place]!.type, entry, place),
    found: partOf(theirs[place]!.type, other, place),
    path: [...pair.path, ours[place]!.name],
    label: pair.label + label,
  });
  const entries = expected.literal as Literal[];
  const partners = entries.map((entry) => {
    const place = free.findIndex((other) => excusesFor(side(entry, other, 0, ""), []));
    return place < 0 ? undefined : free.splice(place, 1)[0];
  });
  return entries.flatMap((entry, index) => {
    const other = partners[index] ?? free.shift()!;
    const key = literalAsJson(ours[0]!.type, (entry as Literal[])[0]!);
    return [side(entry, other, 0, ".key"), side(entry, other, 1, `[${key}]`)];
  });
}

/** The pairs inside two nested values, if those have one shape. */
function innerPairs(pair: Pair, { expected, found }: Variant): Pair[] | undefined {
  const { type } = expected;
  const other = found.type;
  if (!isNested(type) || !isNested(other) || expected.literal === null || found.literal === null)
    return undefined;
  if (type.kind === "struct") {
    if (other.kind !== "struct") return undefined;
    return type.fields.map((field, index) => {
      const place = namesakeIn(other.fields, field.name, type.fields);
      return {
        expected: partOf(field.type, expected.literal, index),
        found: place < 0 ? undefined : partOf(other.fields[place]!.type, found.literal, place),
        path: [...pair.path, field.name],
        label: `${pair.label}.${field.name}`,
      };
    });
  }
  const items = expected.literal as Literal[];
  if (items.length !== (found.literal as Literal[]).length) return undefined;
  if (type.kind === "map") return entryPairs(pair, expected, found);
  if (other.kind !== "list") return undefined;
  const path = [...pair.path, type.element.name];
  return items.map((literal, index) => ({
    expected: { type: type.element.type, literal },
    found: partOf(other.element.type, found.literal, index),
    path,
    label: `${pair.label}[${index}]`,
  }));
}

function applied(variant: Variant, declared: DeclaredLoss): Variant[] {
  const { expected, found } = variant;
  const { alter, restore } = LOSSES.get(declared.name)!;
  const used = [...variant.used, declared];
  if (alter)
    return alter(expected, found, declared.argument).map((altered) => ({ expected: altered, found, used }));
  const restored = restore!(expected, found);
  return restored ? [{ expected, found: restored, used }] : [];
}

/** The pair as it is and under every choice of the losses, the fewest first. No kind of loss strikes twice. */
function variantsOf({ expected, found, path }: Pair, losses: DeclaredLoss[]): Variant[] {
  const variants: Variant[] = found ? [{ expected, found, used: [] }] : [];
  const relevant = losses.filter(
    (loss) =>
      loss.path.every((name, depth) => name === path[depth]) && LOSSES.get(loss.name)!.suits(expected.type),
  );
  // The loop reaches the variants that it adds, so losses add up in any order.
  for (const variant of variants) {
    const unused = relevant.filter(({ name }) => !variant.used.some((loss) => loss.name === name));
    if (variant.expected !== variant.found)
      variants.push(...unused.flatMap((loss) => applied(variant, loss)));
  }
  return variants;
}

function excusesInside(pair: Pair, variant: Variant, losses: DeclaredLoss[]): DeclaredLoss[] | undefined {
  if (variant.expected === variant.found) return variant.used;
  const inner = innerPairs(pair, variant);
  if (!inner) return isSameValue(variant.expected, variant.found) ? variant.used : undefined;
  const used = new Set(variant.used);
  for (const each of inner) {
    const excuses = excusesFor(each, losses);
    if (!excuses) return undefined;
    for (const loss of excuses) used.add(loss);
  }
  return [...used];
}

/** The losses that make the expected value into the found one: none if they are equal, `undefined` if none do. */
export function excusesFor(pair: Pair, losses: DeclaredLoss[]): DeclaredLoss[] | undefined {
  const { expected, found } = pair;
  if (found && !isNested(expected.type) && isSameValue(expected, found)) return [];
  for (const variant of variantsOf(pair, losses)) {
    const used = excusesInside(pair, variant, losses);
    if (used) return used;
  }
  return undefined;
}

/** The first and innermost part of a pair that the losses do not excuse. */
export function innermostDifference(pair: Pair, losses: DeclaredLoss[]): Pair {
  for (const variant of variantsOf(pair, losses)) {
    const differing = innerPairs(pair, variant)?.find((inner) => !excusesFor(inner, losses));
    if (differing) return innermostDifference(differing, losses);
  }
  return pair;
}
