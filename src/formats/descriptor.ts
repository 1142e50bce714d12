import type { CanHold } from "../spec/edges/omit.ts";
import type { CreateWriter } from "./format.ts";
import type { Layout } from "./layout.ts";
import type { OpenReader } from "./reader.ts";

/** A file format as the rest of the program sees it. Its code is loaded only when it is used. */
export interface FormatDescriptor {
  /** The extensions that choose it for output and input, each with the writer's options that it implies. */
  extensions: Record<string, object>;
  /** Further extensions that choose it only for input. */
  inputExtensions?: string[];
  /** The bytes that its files may start with, as Latin-1. */
  magic?: string[];
  /** How its files tend to start, as Latin-1. This counts only where neither magic bytes nor the name tell. */
  likelyStart?: RegExp;
  /** Text is compressed as a whole, which an extension such as `.gz` tells. */
  isText?: true;
  /** The form in which its writer takes variants, if not as they are. */
  variantsAs?: "group" | "json";
  reader?(): Promise<{ openReader: OpenReader }>;
  writer(): Promise<{ createWriter: CreateWriter }>;
  /** For a format that cannot hold every value of a type that it takes. */
  limits?(): Promise<{ canHold: CanHold }>;
  /** The named ways in which its writer can lay out the same rows, those that trip most readers first. */
  layouts?(): Promise<{ LAYOUTS: Layout[] }>;
}
