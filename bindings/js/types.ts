/** Text in any format, the tiles in row-major order, or a list of rows. The blank is 0. */
export type Board = string | ArrayLike<number> | readonly ArrayLike<number>[];
/** "last", "first", "snail", "row", "fringe" or a board, whose tiles may repeat or be "?". */
export type Goal = Board;
/** Text in any notation, a list of moves or of tiles, or null to claim "unsolvable". */
export type Moves = string | readonly (string | number)[] | Route | null;

export interface Style {
  /** Whether a move names the motion of the blank (the default) or of the tile. */
  direction?: "blank" | "tile";
  /** "ullddr" (the default), "UL2D2R", "up left left" or "5 1 4". */
  notation?: "letters" | "counts" | "words" | "tiles";
  /** The order of the blank's moves that breaks ties between solutions. The default is "udlr". */
  order?: string;
}

/** The command line's options. A call's options override its solver's, and must apply to it. */
export interface Options extends Style {
  /** Rows by columns, such as "4x4". */
  size?: string;
  goal?: Goal;
  /** In "multi", a slide of several tiles along a line is one move. The default is "single". */
  metric?: "single" | "multi";
  method?: "auto" | "table" | "bfs" | "bibfs" | "astar" | "idastar";
  heuristic?: "misplaced" | "manhattan" | "conflict" | "pattern";
  /** The search time limit per board, in seconds. The default is 60. */
  timeout?: number;
  /** The memory limit, in bytes or as text such as "64M". */
  memory?: number | string;
  /** The effort of `quick`, 1 to 9. The default, 4, is the highest that needs only small tables. */
  effort?: number;
  /** Called periodically during long operations. Must not run queries. Returning false cancels. */
  onProgress?: (progress: { fraction: number; lowerBound: number }) => boolean | void;
  /** Cancels a call if the signal is aborted before the call or inside onProgress. */
  signal?: AbortSignal;
}

/** A move sequence that may be suboptimal. */
export interface Route {
  moves: string;
  length: number;
  /** A proven lower bound on the optimal length. */
  lowerBound: number;
  optimal: boolean;
}

export interface Hint {
  /** -1 if the board is unsolvable. */
  distance: number;
  best: string[];
  /** The distance after each legal move. */
  after: Record<string, number>;
}

export interface Grade {
  verdict: "optimal" | "longer" | "solved" | "unfinished" | "illegal" | "unsolvable";
  passed: boolean;
  /** `distance` and `remaining` are null if no search determined them. */
  distance: number | null;
  length: number;
  remaining: number | null;
  /** `firstWasted` and `illegalMove` are 1-based move numbers. */
  firstWasted: number | null;
  illegalMove: number | null;
  text: string;
  /** With `steps`, the moves that were applied. */
  steps?: Step[];
}

export interface Step {
  move: string;
  /** The distance after the move, or null if the search was aborted. */
  distance: number | null;
  wasted: boolean;
}

/** One algorithm's statistics at one distance. The means are null from its first abort onward. */
export interface Trial {
  distance: number;
  boards: number;
  method: string;
  heuristic: string | null;
  nodes: number | null;
  branching: number | null;
  seconds: number | null;
}

export interface Statistics {
  size: string;
  goal: string;
  states: number;
  /** The number of boards at each distance. */
  counts: number[];
  /** The greatest distance. It is absent with `depth`, like `mean` and `hardest`. */
  radius?: number;
  mean?: number;
  /** At most 256 of the boards at the radius. */
  hardest?: string[];
}

export interface Drawing {
  /** Draws a strip of boards for these moves; `solution` draws the strip for a solution. */
  moves?: NonNullable<Moves>;
  solution?: boolean;
  quick?: boolean;
  /** Draws one animated board instead of a strip. */
  animate?: boolean;
}

export interface Scramble {
  n?: number;
  /** A distance, a range such as [10, 20], or "max". */
  depth?: number | string | readonly [number, number];
  /** Samples up to `n` boards at each depth. */
  each?: boolean;
  /** Samples at a depth much faster, but not uniformly. */
  quick?: boolean;
  unsolvable?: boolean;
  /** The same seed gives the same boards as on the command line. */
  seed?: number | bigint;
}
