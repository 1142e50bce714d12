export { bytesToHex, hexOffsets } from "./hex";
export { joinTextCells, longestText, textSlotBytes } from "./rows";
