import { cycle, set } from "./listed.ts";
import { list, map, struct } from "./nested.ts";
import { plain } from "./plain.ts";
import { floats, integers } from "./range.ts";
import { sequence } from "./sequence.ts";
import type { ValueSource } from "./source.ts";
import { bytes, characters } from "./text.ts";

const REGISTERED = [integers, floats, characters, bytes, plain, list, map, struct, set, cycle, sequence];

export const VALUE_SOURCES = REGISTERED as ValueSource[];

type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** The keys of all sources. Sources that share a key share its definition. */
export const VALUE_KEYS: Merged<(typeof REGISTERED)[number]["keys"]> = Object.assign(
  {},
  ...REGISTERED.map((source) => source.keys),
);
