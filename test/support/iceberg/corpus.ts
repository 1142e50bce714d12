import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SHARED } from "../paths.ts";

/** The tables' locations are relative to it. */
export const CORPUS = SHARED && join(SHARED, "corpus/iceberg");

/** The folder of each table. */
export function corpusTables(): string[] {
  if (!CORPUS) return [];
  const paths = readdirSync(CORPUS, { recursive: true, encoding: "utf8" });
  return paths
    .filter((path) => basename(path) === "metadata")
    .map((path) => join(CORPUS, dirname(path)))
    .sort();
}
