import { Memory } from "../memory";

/**
 * A ledger has these two bits for each expected row. Each time a row is found it moves on, up to `Doubled`.
 * A row that should not appear is never entered, and is marked `Absent` before the lost ones are listed.
 */
export enum RowState {
  Lost,
  Seen,
  Doubled,
  Absent,
}

const FOUR_SEEN: u32 = 0x55;

/** Marks the rows from `firstOrdinal` on whose byte of `presence` is 0. */
export function markAbsentRows(presence: usize, count: u32, firstOrdinal: u32, ledger: usize): void {
  for (let slot: u32 = 0; slot < count; slot++) {
    if (load<u8>(presence + slot)) continue;
    const ordinal = firstOrdinal + slot;
    const address = ledger + (ordinal >> 2);
    store<u8>(address, u32(load<u8>(address)) | (u32(RowState.Absent) << ((ordinal & 3) << 1)));
  }
}

/** Returns how many of the rows had been found before. Ordinals from `rowCount` on are passed over. */
export function enterRows(ordinals: usize, count: usize, rowCount: u32, ledger: usize): i32 {
  let repeats = 0;
  for (let slot: usize = 0; slot < count; slot++) {
    const ordinal = Memory.uint32At(ordinals, slot);
    if (ordinal >= rowCount) continue;
    const address = ledger + (ordinal >> 2);
    const shift = (ordinal & 3) << 1;
    const byte = u32(load<u8>(address));
    const state = (byte >> shift) & 3;
    store<u8>(address, byte + (u32(state < u32(RowState.Doubled)) << shift));
    repeats += i32(state !== u32(RowState.Lost));
  }
  return repeats;
}

/** Counts the rows in a state other than `Seen`, and lists the ordinals of the first `most`. */
export function listLedgerRows(ledger: usize, rowCount: u32, state: u32, most: u32, out: usize): f64 {
  let found: u32 = 0;
  for (let ordinal: u32 = 0; ordinal < rowCount; ordinal++) {
    const byte = u32(load<u8>(ledger + (ordinal >> 2)));
    if (byte === FOUR_SEEN) ordinal |= 3;
    else if (((byte >> ((ordinal & 3) << 1)) & 3) === state) {
      if (found < most) store<u32>(out + (found << 2), ordinal);
      found++;
    }
  }
  return f64(found);
}
