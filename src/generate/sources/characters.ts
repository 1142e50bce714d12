import type { Address } from "../../batch/arena.ts";
import type { Workspace } from "../../batch/workspace.ts";
import type { SourceContext, ValueSource, ValuesOf } from "../source.ts";
import { type Alphabet, numberWords, wordMaker } from "../words.ts";

const LOOKUP_SIZE = 64;

/** For each text, of at most four bytes: those bytes and their uint32 count. */
export function spellingTable(workspace: Workspace, texts: string[]): Address {
  const table = Buffer.alloc(texts.length * 8);
  for (const [index, text] of texts.entries())
    table.writeUint32LE(table.write(text, index * 8), index * 8 + 4);
  return workspace.copyIn(table, workspace.constants).address;
}

function alphabetOf(workspace: Workspace, letters: string[]): Alphabet {
  const { kernels, scratch } = workspace;
  const size = letters.length;
  const widest = letters.reduce((most, letter) => Math.max(most, Buffer.byteLength(letter)), 1);
  const bytes = widest === 1 ? Buffer.from(letters.join("")) : undefined;
  if (widest === 1 && LOOKUP_SIZE % size === 0) {
    const lookup = workspace.copyIn(Buffer.alloc(LOOKUP_SIZE, letters.join("")), workspace.constants).address;
    return {
      size,
      symbolWidth: 1,
      bytes,
      spell(symbols, _offsets, _count, total) {
        kernels.spellByteSymbols(symbols, total, lookup);
        return symbols;
      },
    };
  }
  const table = spellingTable(workspace, letters);
  return {
    size,
    symbolWidth: 2,
    bytes,
    spell(symbols, offsets, count, total) {
      const data = scratch.allocate(total * widest);
      if (widest === 1) kernels.spellShortAscii(symbols, total, table, data);
      else kernels.spellShortSymbols(symbols, offsets, count, table, data);
      return data;
    },
  };
}

export function characters(context: SourceContext, { chars, length }: ValuesOf<"characters">): ValueSource {
  const { workspace } = context;
  return {
    at: wordMaker(context, alphabetOf(workspace, [...chars]), length),
    numbered: (needed) => numberWords(context, alphabetOf(workspace, [...new Set(chars)]), length, needed),
  };
}
