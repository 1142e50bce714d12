export { addDeleteKeys, dropDeletedKeys, measureKeyParts, writeKeyParts } from "./keys";
export {
  keepUnmarkedRows,
  listShortPositions,
  markLongPositions,
  markPositionRuns,
  markShortPositions,
} from "./positions";
