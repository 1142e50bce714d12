export {
  curveByteLength,
  drawFromCurve,
  logOfOnePlus,
  prepareCurve,
  roundToPlaces,
  roundToSteps,
} from "./curves";
export { changeIntegerWidth, combineInt64 } from "./formulas";
export * from "./inverses";
export * from "./parents";
export * from "./permutation";
export { composePhrases, numberPhrases } from "./phrases";
export * from "./pins";
export * from "./zipf";
