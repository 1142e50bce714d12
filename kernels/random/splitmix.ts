// Keyed SplitMix64 (Steele, Lea and Flood, 2014): draw number n of a stream is mix(key + n * GAMMA).
export const GAMMA: u64 = 0x9e3779b97f4a7c15;

export class Random {
  @inline static mix(state: u64): u64 {
    let bits = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  /** The high half of a 128-bit product, which WebAssembly has no instruction for. */
  @inline static multiplyHigh(first: u64, second: u64): u64 {
    const firstLow = first & 0xffffffff;
    const secondLow = second & 0xffffffff;
    const cross = (first >> 32) * secondLow + ((firstLow * secondLow) >> 32);
    const middle = firstLow * (second >> 32) + (cross & 0xffffffff);
    return (first >> 32) * (second >> 32) + (cross >> 32) + (middle >> 32);
  }
}
