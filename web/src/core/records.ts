/** What passes between the page and its workers. The Rust side is in crates/lifework-web. */

export type Bytes = Uint8Array<ArrayBuffer>;

/** Where a world comes from. Numbers are text, since they may be huge, and empty text leaves the choice open. */
export interface Request {
  kind?: "file" | "builtIn" | "random" | "empty";
  name?: string;
  rule?: string;
  width?: string;
  height?: string;
  edges?: string;
  format?: string;
  member?: string;
  density?: number;
  /** For a random fill, and for chance. */
  seed?: string;
  /** Whether the seed was drawn, so that it gives way to that of a file under chance. */
  isSeedFresh?: boolean;
  /** Whether an earlier visit stored this request, perhaps under an earlier release. */
  isStored?: boolean;
  synchrony?: number;
  noise?: number;
}

export interface Source {
  title: string;
  request: Request;
  /** That of a file. */
  content?: Bytes;
}

export type RuleFiles = Map<string, Bytes>;

/** All that it takes to bring a world back. */
export interface Kept {
  source: Source;
  ruleFiles: RuleFiles;
  /** Packed: what reset returns to, the latest edit and the latest generation, where each differs. */
  stages: (Uint8Array | undefined)[];
}

export type Action =
  | "play"
  | "pause"
  | "step"
  | "stepBack"
  | "reset"
  | "fit"
  | "follow"
  | "undo"
  | "redo"
  | "press"
  | "letGo"
  | "selectAll"
  | "copy"
  | "cut"
  | "paste"
  | "lift"
  | "clear"
  | "clearOutside"
  | "fill"
  | "advance"
  | "turn"
  | "flipX"
  | "flipY";

export type Colour = [red: number, green: number, blue: number];

/** In pixels of the view. */
export type Edges = [left: number, top: number, right: number, bottom: number];

export interface Area {
  edges: Edges;
  cells: [x: string, y: string, width: string, height: string];
}

interface State {
  colour: Colour;
  name: string | null;
}

export interface Status {
  title: string;
  /** It differs after each edit. */
  revision: number;
  generation: string;
  population: string;
  /** Those of the latest generations shown, from `graphStart` on. */
  populations: number[];
  graphStart: string;
  /** The generation that a paused world is on its way to. */
  goal: string | null;
  isPlaying: boolean;
  speed: number;
  topSpeed: number;
  speedName: string;
  follows: boolean;
  rule: string;
  edges: string;
  width: number | null;
  height: number | null;
  chance: { synchrony: number; noise: number; seed: string; words: string } | null;
  engine: string;
  states: [dead: State, ...State[]];
  drawingState: number;
  canUndo: boolean;
  canRedo: boolean;
  isPlacing: boolean;
  /** A cell is 2 to this power pixels wide. */
  scale: number;
  grid: Edges;
  selection: Area | null;
  cursor: Area | null;
}

export interface Frame {
  status: Status;
  /** A pixel for each dot, which is a cell or a square of cells. */
  image: ImageData;
  left: number;
  top: number;
  dotWidth: number;
  /** How many of the page's calls it shows the effect of. */
  calls: number;
}

/** What the world's worker says unasked. */
export type News = { frame: Frame } | { kept: Kept } | { error: string } | { hasCrashed: true };

export interface Export {
  bytes: Bytes;
  warnings: string[];
}

export interface Drawing {
  isAnimated?: boolean;
  isDark?: boolean;
  cellSize?: string;
  generations?: string;
  every?: string;
  frameRate?: string;
}

export interface Identity {
  lines: [label: string, value: string][];
  objects: { count: number; name: string | null; apgcode: string }[];
  areEmitted: boolean;
  json: string;
}

export interface Classic {
  name: string;
  title: string;
  kind: string;
  description: string;
  finder: string | null;
  year: number | null;
  cells: [x: number, y: number][];
}

export interface Diagnosis {
  verdict: "right" | "wrong" | "incomplete" | "unreadable";
  summary: string;
  details: string;
  markedPicture: string | null;
}
