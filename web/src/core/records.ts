/** What passes between the page and its workers. The records of crates/lifework-web have generated types. */

import type { Area, Request, State, Status } from "../../generated/session";
import type { Export as ExportInModule } from "../../generated/tasks";

export type { Action, Classic, Request, Status } from "../../generated/session";
export type { Diagnosis, Drawing, Identity } from "../../generated/tasks";

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Source {
  title: string;
  request: Request;
  /** The bytes of the world's file, if it comes from one. */
  content?: Bytes;
}

export type RuleFiles = Map<string, Bytes>;

/** All that it takes to bring a world back. */
export interface Kept {
  source: Source;
  ruleFiles: RuleFiles;
  /** Packed worlds: what reset returns to, the latest edit and the latest generation, where each differs. */
  stages: (Uint8Array | undefined)[];
}

export type Colour = State["colour"];
export type Edges = Area["edges"];

export interface Frame {
  status: Status;
  /** A pixel for each dot, which is a cell or a square of cells. */
  image: ImageData;
  left: number;
  top: number;
  dotWidth: number;
  /** How many of the page's calls this frame shows the effect of. */
  calls: number;
}

/** What the world's worker says unasked. */
export type News = { frame: Frame } | { kept: Kept } | { error: string } | { hasCrashed: true };

/** An exported file, copied out of its module. */
export type Export = Pick<ExportInModule, "warnings"> & { bytes: Bytes };
