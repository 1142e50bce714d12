import type { FormatDescriptor } from "../descriptor.ts";

export const avro: FormatDescriptor = {
  extensions: { avro: {} },
  magic: ["Obj\x01"],
  reader: () => import("./reader.ts"),
  writer: () => import("./writer.ts"),
  layouts: () => import("./layouts.ts"),
};
