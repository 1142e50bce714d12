/** The values `start`, `start + stride`, …, `count` of them. */
@unmanaged
export class HistogramBucket {
  start!: f64;
  stride!: f64;
  count!: f64;
}

/** Turns draws into doubles, in place, each from the bucket that its uint32 index names. */
export function drawFromBuckets(draws: usize, indices: usize, count: usize, buckets: usize): void {
  const one = reinterpret<u64>(f64(1));
  for (let slot: usize = 0; slot < count; slot++) {
    const index = usize(load<u32>(indices + (slot << 2)));
    const bucket = changetype<HistogramBucket>(buckets + index * offsetof<HistogramBucket>());
    const share = reinterpret<f64>((load<u64>(draws + (slot << 3)) >> 12) | one) - 1;
    store<f64>(draws + (slot << 3), bucket.start + Math.floor(share * bucket.count) * bucket.stride);
  }
}
