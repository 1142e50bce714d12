import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { serializeTCompactProtocol, ThriftStruct } from "hyparquet-writer/src/thrift.js";

// Fields with their types spelt out, since the library would write every small number as an i32.
// The numbers are the compact protocol's. A field without a value is left out.
type Value = number | bigint | boolean | string | Uint8Array | Struct | Value[];
export type Struct = ThriftStruct;
export type ThriftField = [id: number, type: number, value: Value | undefined];

export const bool = (id: number, value?: boolean): ThriftField => [id, value ? 1 : 2, value];
export const i8 = (id: number, value?: number): ThriftField => [id, 3, value];
export const i32 = (id: number, value?: number): ThriftField => [id, 5, value];
export const i64 = (id: number, value?: number): ThriftField => [
  id,
  6,
  value === undefined ? value : BigInt(value),
];
export const binary = (id: number, value?: string | Uint8Array): ThriftField => [id, 8, value];
export const list = (id: number, value?: Value[]): ThriftField => [id, 9, value];
export const child = (id: number, value?: Struct): ThriftField => [id, 12, value];

export function struct(...fields: ThriftField[]): Struct {
  return new ThriftStruct(fields as ThriftStruct["fields"]);
}

/** Makes a function whose result holds until its next call. */
export function createSerializer(): (value: Struct) => Uint8Array {
  const writer = new ByteWriter();
  return (value) => {
    writer.index = 0;
    writer.offset = 0;
    serializeTCompactProtocol(writer, value as Record<never, never>);
    return writer.getBytes();
  };
}
