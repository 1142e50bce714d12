export { addDeleteKeys, dropDeletedKeys, measureKeyParts, writeKeyParts } from "./keys";
export { keepUnmarkedRows, markLongPositions, markPositionRuns, markShortPositions } from "./positions";
