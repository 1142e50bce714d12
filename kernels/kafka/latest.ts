import { Random } from "../random/splitmix";

const SLOT_BYTES: usize = 16;

/** A hash table from a key's 64-bit hash to the offset of its last message. It takes one share of a partition's keys. */
@unmanaged
export class LatestOffsets {
  /** Each has a hash, or 0 if it is free, and then an offset. Up to about half are taken. */
  slots: usize;
  slotCount: u32;
  share: u32;
  shareCount: u32;
  /** Set while the table is being filled. */
  isFilling: u32;
}

function hashOf(key: usize, length: usize): u64 {
  let hash = Random.mix(u64(length) + 1);
  for (; length >= 8; length -= 8, key += 8) hash = Random.mix(hash ^ load<u64>(key));
  return max<u64>(Random.mix(hash ^ (load<u64>(key) & ((u64(1) << (u64(length) << 3)) - 1))), 1);
}

export class Latest {
  /** Whether a message is to be listed, which none is while the table is being filled. A null key's length is -1. */
  static visit(address: usize, key: usize, keyLength: i64, offset: i64): bool {
    const latest = changetype<LatestOffsets>(address);
    if (keyLength < 0) return !latest.isFilling && latest.share === 0;
    const hash = hashOf(key, usize(keyLength));
    if (u32(hash >> 32) % latest.shareCount !== latest.share) return false;
    for (let index = u32(hash) % latest.slotCount; ; index = (index + 1) % latest.slotCount) {
      const slot = latest.slots + index * SLOT_BYTES;
      const held = load<u64>(slot);
      if (held !== 0 && held !== hash) continue;
      if (!latest.isFilling) return held !== 0 && load<i64>(slot, 8) === offset;
      store<u64>(slot, hash);
      store<i64>(slot, offset, 8);
      return false;
    }
  }
}
