// Short bounds for long strings and binaries. A bound on text stays valid UTF-8.

const LAST_CODE_POINT = 0x10ffff;
const LAST_BEFORE_SURROGATES = 0xd7ff;
const FIRST_AFTER_SURROGATES = 0xe000;

/** A prefix of at most `limit` bytes. */
export function lowerBound(value: Uint8Array, isText: boolean, limit: number): Uint8Array {
  if (value.length <= limit) return value;
  let end = limit;
  while (isText && end > 0 && (value[end]! & 0xc0) === 0x80) end--;
  return value.slice(0, end);
}

/** About `limit` bytes that are no less than the value; the value itself if nothing shorter is. */
export function upperBound(value: Uint8Array, isText: boolean, limit: number): Uint8Array {
  if (value.length <= limit) return value;
  const prefix = lowerBound(value, isText, limit);
  const symbols = isText
    ? Array.from(Buffer.from(prefix).toString(), (character) => character.codePointAt(0)!)
    : [...prefix];
  const last = symbols.findLastIndex((symbol) => symbol < (isText ? LAST_CODE_POINT : 0xff));
  if (last < 0) return value;
  const next = symbols[last] === LAST_BEFORE_SURROGATES ? FIRST_AFTER_SURROGATES : symbols[last]! + 1;
  const raised = [...symbols.slice(0, last), next];
  return isText ? new TextEncoder().encode(String.fromCodePoint(...raised)) : Uint8Array.from(raised);
}
