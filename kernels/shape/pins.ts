import { Memory } from "../memory";

// A pin sets something at one position of a cycle. A table of them is sorted by position, and ends with an entry
// whose position is the cycle's length.
const POSITION = 0;
/** An int32: the one lap of every `lapCount` in which the pin holds, or -1 for all. */
const LAP = 8;
const PAYLOAD = 12;
const PIN_SHIFT = 4;

/** The first pin at or after a position. */
function findPin(pins: usize, pinCount: usize, position: u64): usize {
  let low: usize = 0;
  let high = pinCount;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (load<u64>(pins + (middle << PIN_SHIFT), POSITION) < position) low = middle + 1;
    else high = middle;
  }
  return pins + (low << PIN_SHIFT);
}

/** Writes each pin's payload, in 1 or 4 bytes, to the slots at its position. Returns how many there were. */
export function applyPins(
  pins: usize,
  pinCount: usize,
  lapCount: u64,
  positions: usize,
  count: usize,
  width: usize,
  out: usize,
): i32 {
  const cycle = load<u64>(pins + (pinCount << PIN_SHIFT), POSITION);
  // Positions mostly rise, so one search clears all those up to the next pin.
  let clearStart: u64 = 0;
  let clearLength: u64 = 0;
  let hits = 0;
  for (let slot: usize = 0; slot < count; slot++) {
    const position = load<u64>(positions + (slot << 3));
    if (position - clearStart < clearLength) continue;
    const round = position / cycle;
    const place = position - round * cycle;
    let pin = findPin(pins, pinCount, place);
    if (load<u64>(pin, POSITION) === place) {
      const lap = load<i32>(pin, LAP);
      if (lap < 0 || u64(lap) === round % lapCount) {
        if (width === 1) store<u8>(out + slot, load<u32>(pin, PAYLOAD));
        else store<u32>(out + (slot << 2), load<u32>(pin, PAYLOAD));
        hits++;
      }
      pin += 1 << PIN_SHIFT;
    }
    clearStart = position + 1;
    clearLength = load<u64>(pin, POSITION) - place - 1;
  }
  return hits;
}

/** Where a slot's uint32 choice is not 0, it takes the entry with that index. */
export function overlayFixed(
  choices: usize,
  entries: usize,
  width: usize,
  count: usize,
  values: usize,
): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const choice = usize(Memory.uint32At(choices, slot));
    if (choice) memory.copy(values + slot * width, entries + choice * width, width);
  }
}

/** The same for values that vary in length, which it copies. Returns the bytes written. */
export function overlayBytes(
  choices: usize,
  entryOffsets: usize,
  entries: usize,
  offsets: usize,
  data: usize,
  count: usize,
  outOffsets: usize,
  out: usize,
): i32 {
  let cursor = out;
  store<u32>(outOffsets, 0);
  for (let slot: usize = 0; slot < count; slot++) {
    const choice = usize(Memory.uint32At(choices, slot));
    const offset = choice ? entryOffsets + (choice << 2) : offsets + (slot << 2);
    const length = Memory.lengthAt(offset, 0);
    Memory.copyLoosely(cursor, (choice ? entries : data) + load<u32>(offset), length);
    cursor += length;
    store<u32>(outOffsets + (slot << 2), u32(cursor - out), 4);
  }
  return i32(cursor - out);
}

/** A list with more entries than its `stride` positions goes through those again, and leaves its neighbours' alone. */
export function repeatEntryPositions(offsets: usize, count: usize, stride: usize, entries: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const end = entries + (usize(Memory.uint32At(offsets, slot + 1)) << 3);
    for (let cursor = entries + ((Memory.uint32At(offsets, slot) + stride) << 3); cursor < end; cursor += 8) {
      store<u64>(cursor, load<u64>(cursor - (stride << 3)));
    }
  }
}
