import { crc32 } from "node:zlib";

/** Hadoop, Spark and PyArrow skip names that start with a dot. */
export const SIDECAR_FOLDER = ".lakeproof";
/** File systems allow 255, and the purpose needs some. */
const MOST_STEM_BYTES = 240;
/** A character takes up to 4 bytes. */
const KEPT_CHARACTERS = 50;

/** The hidden folder in which lakeproof keeps something about the file or folder `name`. */
export function sidecarOf(name: string, purpose: string): string {
  const fits = Buffer.byteLength(name) <= MOST_STEM_BYTES;
  const stem = fits ? name : `${[...name].slice(0, KEPT_CHARACTERS).join("")}-${crc32(name)}`;
  return `${SIDECAR_FOLDER}/${stem}.${purpose}`;
}
