import type { Address } from "./arena.ts";
import { type BytesVector, OFFSET_BYTES, type Vector } from "./vector.ts";
import type { Workspace } from "./workspace.ts";

const FIRST_BYTES_PER_SLOT = 128;

interface SlotWriter {
  /**
   * A kernel that appends slots from `first` on, and sets the offset after each. It returns the slot at which it
   * stopped, or that slot's complement if it lacks room.
   */
  append(first: number, offsets: Address, data: Address, capacity: number): number;
  /** Makes a slot that the kernel would not. */
  bytesOf?(slot: number): Uint8Array;
}

/** New bytes for a vector's slots, where their size cannot be told beforehand. */
export function fillSlots(
  workspace: Workspace,
  { length, validity }: Vector,
  writer: SlotWriter,
): BytesVector {
  const { scratch } = workspace;
  const offsets = workspace.filled((length + 1) * OFFSET_BYTES, 0);
  let capacity = (length + 1) * FIRST_BYTES_PER_SLOT;
  let data = scratch.allocate(capacity);

  function grow(used: number, wanted: number): void {
    const old = data;
    capacity = Math.max(wanted, 2 * capacity);
    data = scratch.allocate(capacity);
    workspace.bytes.copyWithin(data, old, old + used);
  }

  for (let slot = 0; slot < length; ) {
    const stop = writer.append(slot, offsets, data, capacity);
    slot = stop < 0 ? ~stop : stop;
    const used = workspace.uint32At(offsets, slot);
    if (stop < 0) grow(used, 0);
    else if (slot < length) {
      const bytes = writer.bytesOf!(slot++);
      const end = used + bytes.length;
      if (end > capacity) grow(used, end);
      workspace.bytes.set(bytes, data + used);
      workspace.view.setUint32(offsets + slot * OFFSET_BYTES, end, true);
    }
  }
  return { kind: "bytes", length, validity, offsets, data };
}
