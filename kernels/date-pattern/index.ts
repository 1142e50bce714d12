export { haveCommonYears } from "./digits";
export { writeDatePatterns } from "./write";
