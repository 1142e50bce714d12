// Section 3.1.1.5. Whether an offset is a recent one cannot be predicted, so a shuffle picks it without a branch.
const RECENT_COUNT: u32 = 3;
/** Each picks the four bytes of a lane. */
const LANE_0: u32 = 0x03020100;
const LANE_1: u32 = 0x07060504;
const LANE_2: u32 = 0x0b0a0908;
const LANE_3: u32 = 0x0f0e0d0c;
/** For each of the four lanes, the shuffle that brings it to the front. */
// biome-ignore format: one shuffle a line
const REORDERINGS = memory.data<u32>([
  LANE_0, LANE_1, LANE_2, LANE_3,
  LANE_1, LANE_0, LANE_2, LANE_3,
  LANE_2, LANE_0, LANE_1, LANE_3,
  LANE_3, LANE_0, LANE_1, LANE_2,
], 16);

/** The recent offsets after a sequence, whose own offset is then the first. A new one waits in the last lane. */
export function afterOffset(recent: v128, value: u32, lacksLiterals: bool): v128 {
  const lane = min(value - 1 + u32(lacksLiterals), RECENT_COUNT);
  const unseen = select<u32>(value - RECENT_COUNT, i32x4.extract_lane(recent, 0) - 1, value > RECENT_COUNT);
  return i8x16.swizzle(i32x4.replace_lane(recent, 3, unseen), v128.load(lane << 4, REORDERINGS));
}
