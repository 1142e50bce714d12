/** A code cache is good only for the Node that made it. Any other parses the bundle. */
export function cachePathOf(bundle: string): string {
  return `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;
}
