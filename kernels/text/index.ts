export { writeBase64, writeSignedYears, writeZonedTimes } from "./connect";
export { backslashCsvTexts, doubleCsvQuotes, needsCsvQuotes, writeCsvFields } from "./csv-fields";
export { writeEras } from "./eras";
export { bytesToHex, hexOffsets } from "./hex";
export { isPlainJsonText, writeJsonStrings } from "./json-strings";
export { joinTextCells, longestText, textSlotBytes } from "./rows";
