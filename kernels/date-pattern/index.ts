export { writeDatePatterns } from "./write";
