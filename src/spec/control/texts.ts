import { STRING } from "../../schema/types.ts";
import { shown } from "../../schema/written.ts";
import type { Values } from "../dataset.ts";
import { checkRange } from "../ends.ts";
import type { Place } from "../problems.ts";
import { parseAddress } from "../sources/ip.ts";
import { readLines } from "../value-file.ts";
import { checkOneOf, columnOf, type KeysOf, type Translate, withPool } from "./field.ts";

const DEFAULT_CHARS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const DEFAULT_LENGTH = 15;
const DEFAULT_ADDRESSES = { min: 0, max: 100_000 };

const TRUE_WORD = /^(?:true|t|yes|y|on|1)$/i;
const FALSE_WORD = /^(?:false|f|no|n|off|0)$/i;

function randomText(keys: NonNullable<KeysOf<"string">["random"]>, place: Place): Values {
  const { min = DEFAULT_LENGTH, max = Math.max(min, DEFAULT_LENGTH), chars = DEFAULT_CHARS } = keys;
  checkRange({ min, max }, keys, place);
  return withPool({ kind: "characters", length: { min, max }, chars }, keys, place);
}

export const string: Translate<"string"> = ({ set, random = {} }, context) => {
  checkOneOf(context, "random", "set");
  const values: Values = set ? { kind: "set", values: set } : randomText(random, context.place.at("random"));
  return [columnOf(context.paths[0]!, STRING, values)];
};

export const list: Translate<"list"> = ({ file }, { paths, place }) => {
  if (file === undefined) return place.report('The list has no values. Add "file", which holds one a line.');
  const values = readLines(file, place.at("file"));
  return values && [columnOf(paths[0]!, STRING, { kind: "set", values })];
};

function dotted(address: number): string {
  return [24, 16, 8, 0].map((shift) => (address >>> shift) & 0xff).join(".");
}

export const ip: Translate<"ip"> = (keys, context) => {
  const { paths, place } = context;
  const [min, max] = (["min", "max"] as const).map((end) => {
    const key = `${end}Ip` as const;
    checkOneOf(context, key, end);
    const text = keys[key];
    if (text === undefined) return keys[end] ?? DEFAULT_ADDRESSES[end];
    return place.at(key).attempt(() => parseAddress(text));
  });
  if (min === undefined || max === undefined) return undefined;
  const names = { min: "min" in keys ? "min" : "minIp", max: "max" in keys ? "max" : "maxIp" };
  checkRange({ min, max }, keys, place, dotted, names);
  return [columnOf(paths[0]!, STRING, withPool({ kind: "ipv4", min, max }, keys, place))];
};

export const boolean: Translate<"boolean"> = ({ format = "F:T" }, { paths, place }) => {
  const words = format.split(":");
  if (words.length !== 2) {
    const remedy = 'Write two words with one colon between them, such as "N:Y".';
    return place.at("format").report(`"format" cannot be ${shown(format)}. ${remedy}`);
  }
  // Files name the two in either order, and a typed column must be true where the text says so.
  if (TRUE_WORD.test(words[0]!) || FALSE_WORD.test(words[1]!)) words.reverse();
  const style = { kind: "booleanWords", whenFalse: words[0]!, whenTrue: words[1]! } as const;
  return [columnOf(paths[0]!, { kind: "boolean" }, { kind: "booleans" }, style)];
};

export const nulls: Translate<"null"> = ({ nullvalue = "" }, { paths }) => {
  const column = columnOf(
    paths[0]!,
    STRING,
    { kind: "cycle", values: [""] },
    { kind: "nullText", text: nullvalue },
  );
  return [{ ...column, field: { ...column.field, nullable: true }, nullRatio: 1 }];
};
