// Decodes Zstandard, as RFC 8878 has it.
export { decodeZstdBlock } from "./block";
export { startZstdFrame } from "./state";
