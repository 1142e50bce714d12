export function zipfWeight(rank: f64, exponent: f64): f64 {
  return Math.exp(-exponent * Math.log(rank));
}

/** The weight of all ranks from `start` to `start * e ** logRatio`, as an integral. */
export function zipfTailWeight(start: f64, logRatio: f64, exponent: f64): f64 {
  const rise = 1 - exponent;
  return start * zipfWeight(start, exponent) * (rise === 0 ? logRatio : Math.expm1(rise * logRatio) / rise);
}

/** `ranks` are uint64 values from 1. Each becomes the uint32 in `heads` if that is below `headSize`, else an index. */
export function joinZipfTail(heads: usize, headSize: u32, count: usize, ranks: usize): void {
  for (let slot: usize = 0; slot < count; slot++) {
    const head = load<u32>(heads + (slot << 2));
    const cursor = ranks + (slot << 3);
    store<u64>(cursor, select<u64>(u64(head), load<u64>(cursor) - 1, head < headSize));
  }
}
