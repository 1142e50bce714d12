import type { Workspace } from "../../batch/workspace.ts";
import type { ColumnSpec } from "../../spec/spec-keys.ts";
import type { Profile } from "./measure.ts";

/** A profiled leaf field, for which a spec's keys are to be chosen. */
export interface ProfiledLeaf {
  profile: Profile;
  /** What the source declares, within which the values must stay. */
  stated: ColumnSpec;
  /** The name of its table or struct. */
  owner: string;
  /** Above 1 inside a list or a map. */
  mostPerRow: number;
  /** Its values are unique, and its name or a foreign key says that this is no accident. */
  isKey: boolean;
  workspace: Workspace;
}
