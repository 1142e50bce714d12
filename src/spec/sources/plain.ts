import type { DataType } from "../../schema/types.ts";
import type { Values } from "../dataset.ts";
import type { ValueSource } from "./source.ts";

const COLOURS = ["RED", "ORANGE", "YELLOW", "GREEN", "BLUE", "PURPLE"];

function plainValues(type: DataType): Values | undefined {
  switch (type.kind) {
    case "boolean":
      return { kind: "booleans" };
    case "enum":
      return { kind: "set", values: [...COLOURS] };
    case "json":
      return { kind: "jsonDocuments" };
    case "bson":
      return { kind: "bsonDocuments" };
    case "uuid":
      return { kind: "uuids" };
    case "geometry":
    case "geography":
      return { kind: "points" };
    case "fixed":
      return { kind: "bytes", length: { min: type.length, max: type.length } };
    default:
      return undefined;
  }
}

/** The types whose default values have nothing to adjust. */
export const plain: ValueSource<Record<never, never>> = {
  keys: {},
  suits: (type) => plainValues(type) !== undefined,
  read: (_, { field }) => plainValues(field.type),
};
