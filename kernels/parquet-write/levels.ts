import { Memory } from "../memory";

// Levels are built from the top of the schema down, a byte each. An entry has a slot in the vector at hand
// if its definition level has reached `slotLevel`; the others stand for empty or null lists further up.

/** Counts one optional field. `validity` may be 0. */
export function raiseDefinitionLevels(
  levels: usize,
  count: usize,
  slotLevel: u8,
  validity: usize,
  slotCount: usize,
): void {
  if (validity && slotCount < count) {
    let slot = validity;
    for (let cursor = levels, end = levels + count; cursor < end; cursor++) {
      const level = u32(load<u8>(cursor));
      const hasSlot = u32(level >= slotLevel);
      store<u8>(cursor, level + (hasSlot & load<u8>(slot)));
      slot += hasSlot;
    }
    return;
  }
  const threshold = i8x16.splat(slotLevel);
  for (let index: usize = 0; index < count; index += 16) {
    const current = v128.load(levels + index);
    const gain = validity ? v128.load(validity + index) : i8x16.abs(i8x16.ge_u(current, threshold));
    v128.store(levels + index, i8x16.add(current, gain));
  }
}

/** Gives each element of a list an entry of its own. Returns the new count of entries. */
export function expandListLevels(
  definitions: usize,
  repetitions: usize,
  count: usize,
  slotLevel: u8,
  offsets: usize,
  elementDefinition: u8,
  outDefinitions: usize,
  outRepetitions: usize,
): i32 {
  // The caller has filled the output with the elements' levels, so only each list's first entry is left to write.
  let slot: usize = 0;
  let written: usize = 0;
  for (let entry: usize = 0; entry < count; entry++) {
    const definition = load<u8>(definitions + entry);
    const hasSlot = u32(definition >= slotLevel);
    const length = Memory.lengthAt(offsets, slot) * hasSlot;
    const isEmpty = u32(length === 0);
    store<u8>(
      outDefinitions + written,
      u32(elementDefinition) + isEmpty * (u32(definition) - elementDefinition),
    );
    store<u8>(outRepetitions + written, load<u8>(repetitions + entry));
    written += length + isEmpty;
    slot += hasSlot;
  }
  return i32(written);
}
