import { LakeproofError } from "../../../schema/error.ts";

export function damaged(cause: string): LakeproofError {
  return new LakeproofError(`The file is damaged: ${cause}.`);
}
