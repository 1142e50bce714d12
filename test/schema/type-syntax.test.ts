import { expect, test } from "vitest";
import { parseType, typeName } from "../../src/schema/type-syntax.ts";

test.each([
  ...["boolean", "int8", "uint64", "float16", "float", "double", "decimal(38,10)", "fixed(3)", "uuid"],
  ...["time(ms)", "timetz(ns)", "timestamp(s)", "timestamptz(us)", "duration(ns)", "interval", "null"],
  "list<map<string,struct<a:int32,Größe:list<date>>>>",
  'struct<"a b":string,"say ""hi""":json,"":bson,"x:y,<z>":enum>',
])("%s reads and prints unchanged", (text) => {
  expect(typeName(parseType(text))).toBe(text);
});

test.each([
  [" DECIMAL ( 9 , 2 ) ", "decimal(9,2)"],
  ["decimal(5)", "decimal(5,0)"],
  ["TimestampTZ(MS)", "timestamptz(ms)"],
  ["timestamp", "timestamp(us)"],
  ["ARRAY<Long>", "list<int64>"],
  ["Struct<Name: String, `a``b`: bool>", 'struct<Name:string,"a`b":boolean>'],
])("%s means %s", (text, name) => {
  expect(typeName(parseType(text))).toBe(name);
});

test("a map's key is required and its value is not", () => {
  expect(parseType("map<uint8,float>")).toEqual({
    kind: "map",
    key: { name: "key", nullable: false, type: { kind: "int", bits: 8, signed: false } },
    value: { name: "value", nullable: true, type: { kind: "float", bits: 32 } },
  });
});

test.each([
  ["strng", 'Did you mean "string"?'],
  ["constructor", "is not a type"],
  ["decimal", "as in decimal(18,2)"],
  ["decimal(2,3)", "above the precision"],
  ["decimal(0)", "precision of 0"],
  ["fixed(0)", "0 bytes"],
  ["time(weeks)", "not a unit"],
  ["list<int32", "where it ends"],
  ["int32 int32", "needs to end"],
  ["struct<a:int32,a:int32>", 'two fields named "a"'],
  ['struct<"a:int32>', "a field name"],
  ["", "a type name"],
])("%j is refused", (text, message) => {
  expect(() => parseType(text)).toThrow(message);
});

test("endless nesting is refused before the stack runs out", () => {
  expect(() => parseType("list<".repeat(100_000))).toThrow("nests over 64 deep");
});
