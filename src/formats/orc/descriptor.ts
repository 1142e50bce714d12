import type { FormatDescriptor } from "../descriptor.ts";

export const orc: FormatDescriptor = {
  extensions: { orc: {} },
  magic: ["ORC"],
  variantsAs: "json",
  reader: () => import("./reader.ts"),
  writer: () => import("./writer.ts"),
  layouts: () => import("./layouts.ts"),
  limits: () => import("./limits.ts"),
};
