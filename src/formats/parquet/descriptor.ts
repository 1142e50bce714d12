import type { FormatDescriptor } from "../descriptor.ts";

export const parquet: FormatDescriptor = {
  extensions: { parquet: {} },
  inputExtensions: ["parq", "pq"],
  magic: ["PAR1", "PARE"],
  variantsAs: "group",
  reader: () => import("./reader.ts"),
  writer: () => import("./writer.ts"),
  layouts: () => import("./layouts.ts"),
};
