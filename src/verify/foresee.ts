import { childrenOf } from "../schema/traverse.ts";
import { type DataType, type Field, isNested, type Literal } from "../schema/types.ts";
import { nullOf } from "./losses/loss.ts";
import { type DeclaredLoss, LOSSES, lossesAt } from "./losses/registry.ts";
import { convert, type Value } from "./values.ts";

// What accepted losses are likely to make of a value. It only helps to pair rows: `excusesFor` judges the pairs.

/** Where a loss can end in several ways, such as a cut by characters or by bytes, these are the places tried. */
export const OUTCOMES = [0, -1];

export interface Forecast {
  losses: DeclaredLoss[];
  /** One of `OUTCOMES`. */
  outcome: number;
}

/** The type in which a column's foreseen and found values are hashed. */
export function foreseenType(type: DataType, { losses }: Forecast): DataType {
  const types = lossesAt(losses, [], type).flatMap(({ name }) => LOSSES.get(name)!.resultType ?? []);
  return types[0] ?? type;
}

function foreseeParts(type: DataType, parts: Literal[], forecast: Forecast, path: string[]): Literal {
  const children = childrenOf(type);
  function foreseePart({ name, type }: Field, literal: Literal): Literal {
    const foreseen = convert(foresee({ type, literal }, forecast, [...path, name]), type);
    return foreseen === undefined ? literal : foreseen;
  }
  const foreseeFields = (fields: Literal[]) =>
    fields.map((part, place) => foreseePart(children[place]!, part));
  if (type.kind === "struct") return foreseeFields(parts);
  return parts.map((item) =>
    type.kind === "map" ? foreseeFields(item as Literal[]) : foreseePart(children[0]!, item),
  );
}

/** The value after every loss that can strike it, in the order in which they were accepted. */
export function foresee({ type, literal }: Value, forecast: Forecast, path: string[] = []): Value {
  const hasParts = isNested(type) && literal !== null;
  let value = {
    type,
    literal: hasParts ? foreseeParts(type, literal as Literal[], forecast, path) : literal,
  };
  for (const { name, argument } of lossesAt(forecast.losses, path, type)) {
    const { suits, alter, typical } = LOSSES.get(name)!;
    if (value.literal === null || !suits(value.type)) continue;
    value =
      alter?.(value, nullOf(value), argument).at(forecast.outcome) ?? typical?.(value, argument) ?? value;
  }
  return value;
}
