export { copyPieces } from "./pieces";
