export type { DataType, Field } from "./schema/types.ts";
