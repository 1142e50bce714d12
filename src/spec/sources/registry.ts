import { offset, template } from "./derived.ts";
import { formula } from "./formula.ts";
import { floatHistogram, integralHistogram } from "./histogram.ts";
import { ip } from "./ip.ts";
import { cycle, file, set } from "./listed.ts";
import { list, map, struct } from "./nested.ts";
import { pattern } from "./pattern.ts";
import { plain } from "./plain.ts";
import { floats, integers } from "./range.ts";
import { realistic } from "./realistic.ts";
import { numberWithin, reference } from "./reference.ts";
import { regex } from "./regex.ts";
import { sequence } from "./sequence.ts";
import type { SourceDefinition } from "./source.ts";
import { bytes, characters } from "./text.ts";
import { variant } from "./variant.ts";
import { words } from "./words.ts";

const DEFAULTS = [integers, floats, characters, bytes, plain, variant, list, map, struct];
const REGISTERED = [
  ...DEFAULTS,
  set,
  file,
  cycle,
  sequence,
  integralHistogram,
  floatHistogram,
  pattern,
  regex,
  realistic,
  words,
  ip,
  template,
  offset,
  formula,
  reference,
  numberWithin,
];

export const VALUE_SOURCES = REGISTERED as SourceDefinition[];

type Merged<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** The keys of all sources. Sources that share a key share its definition. */
export const VALUE_KEYS: Merged<(typeof REGISTERED)[number]["keys"]> = Object.assign(
  {},
  ...REGISTERED.map((source) => source.keys),
);
