import { getRuntime, type Runtime, SlidebaseError } from "./runtime.js";
import type {
  Board,
  Drawing,
  Grade,
  Hint,
  Moves,
  Options,
  Route,
  Scramble,
  Statistics,
  Step,
  Trial,
} from "./types.js";

/** The fields of all result types, with the keys of the command line's JSON. */
interface ResultFields extends Hint, Statistics {
  board: string;
  result: string;
  solvable: boolean;
  moves: string | null;
  solutions: string[];
  count: number;
  length: number;
  lower_bound: number;
  upper_bound?: number;
  optimal: boolean;
  verdict: Grade["verdict"];
  passed: boolean;
  text: string;
  remaining?: number;
  first_wasted?: number;
  illegal_move?: number;
  played?: string[];
  steps: (number | null)[];
  wasted: number[];
  svg: string;
}

/** Frees the C handles of objects that are garbage collected without close(). */
export const finalizers = new FinalizationRegistry((close: () => void) => close());

/** Formats a scalar or nested array-like `value` for the C API's parsers. */
export function toText(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value) && value.every(Number.isInteger)) return `[${value.join()}]`;
  return `[${Array.from(value as ArrayLike<unknown>, toText).join()}]`;
}

export const parseTiles = (board: string): number[] => board.split(/[ /]/).map(Number);

function formatMoves(moves: Moves): string {
  if (moves === undefined)
    throw new SlidebaseError(
      "bad_input",
      "the moves are missing; null claims that the board is unsolvable",
    );
  return typeof moves === "object" && moves !== null && "moves" in moves
    ? moves.moves
    : toText(moves ?? "unsolvable");
}

/** Returns alternating snake_case names and values. The C API validates both. */
export function toOptionPairs(options: object): string[] {
  if (typeof options !== "object")
    throw new SlidebaseError("bad_input", `the options must be an object, not ${toText(options)}`);
  return Object.entries(options ?? {}).flatMap(([name, value]: [string, unknown]) => {
    if (value === undefined || value === null || name === "onProgress" || name === "signal")
      return [];
    const isFlag = ["anyLength", "unsolvable"].includes(name) && typeof value === "number";
    const text =
      name === "depth" && Array.isArray(value)
        ? value.join("-")
        : toText(isFlag ? value !== 0 : value);
    return [name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`), text];
  });
}

function toRoute({ moves, length, lower_bound: lowerBound, optimal }: ResultFields): Route | null {
  return moves === null ? null : { moves, length, lowerBound, optimal };
}

function toSteps({ played, steps, wasted }: ResultFields): { steps?: Step[] } {
  const wastedNumbers = new Set(wasted);
  const toStep = (move: string, i: number): Step => ({
    move,
    distance: steps[i],
    wasted: wastedNumbers.has(i + 1),
  });
  return played ? { steps: played.map(toStep) } : {};
}

// Methods throw a SlidebaseError for an invalid board, and for an aborted or cancelled search.
/** Solves boards of any size, generating small in-memory tables on demand. */
export class Solver {
  protected readonly runtime: Runtime;
  readonly #options: Options;
  #handle: number;

  protected constructor(runtime: Runtime, options: Options, table = 0) {
    const { c } = (this.runtime = runtime);
    const pairs = ["memory", "1G", ...toOptionPairs(options)];
    this.#options = options;
    this.#handle = runtime.createHandle((out) =>
      c.slidebase_solver_create(runtime.writeStrings(pairs), table, out),
    );
    c.watch_progress(this.#handle);
    finalizers.register(this, c.slidebase_solver_close.bind(null, this.#handle), this);
  }

  static async create(options: Options = {}): Promise<Solver> {
    return new Solver(await getRuntime(), options);
  }

  /** Returns the length of an optimal solution, or -1 if `board` is unsolvable. */
  distance(board: Board, options?: Options): number {
    return this.query("distance", board, options).distance;
  }

  /** Returns a fast, possibly suboptimal solution for up to 10,000 cells; null if unsolvable. */
  solve(board: Board, options: Options & { quick: true }): Route | null;
  /** Returns an optimal solution, or null if `board` is unsolvable. */
  solve(board: Board, options?: Options & { quick?: false }): string | null;
  solve(board: Board, options?: Options & { quick?: boolean }): Route | string | null {
    const fields = this.query("solve", board, options);
    return "optimal" in fields ? toRoute(fields) : (fields as ResultFields).moves;
  }

  /** Returns all optimal solutions in move order, or only the first `limit`. */
  solveAll(board: Board, options?: Options & { limit?: number }): string[] {
    return this.query("all", board, options).solutions;
  }

  /** Returns the number of optimal solutions. */
  count(board: Board, options?: Options): number {
    return this.query("count", board, options).count;
  }

  hint(board: Board, options?: Options): Hint {
    const { distance, best, after } = this.query("hint", board, options);
    return { distance, best, after };
  }

  /** Returns true if the goal is reachable from `board`. Runs no search. */
  solvable(board: Board, options?: Options): boolean {
    return this.query("solvable", board, options).solvable;
  }

  /** Grades `moves` by replaying them on `board`. */
  check(
    board: Board,
    moves: Moves,
    options?: Options & { anyLength?: boolean; steps?: boolean },
  ): Grade {
    const fields = this.query("check", board, options, formatMoves(moves));
    const { verdict, passed, distance, length } = fields;
    return {
      verdict,
      passed,
      distance,
      length,
      remaining: fields.remaining ?? (fields.solvable ? null : -1),
      firstWasted: fields.first_wasted ?? null,
      illegalMove: fields.illegal_move ?? null,
      text: fields.text,
      ...toSteps(fields),
    };
  }

  /** Returns the tiles after `moves` or, with `undo`, before them. */
  apply(board: Board, moves: NonNullable<Moves>, options?: Options & { undo?: boolean }): number[] {
    return parseTiles(this.query("apply", board, options, formatMoves(moves)).result);
  }

  /** Like apply(), but returns null for an illegal move. Without `moves`, only parses `board`. */
  play(board: Board, moves: NonNullable<Moves> = "", options?: Options): number[] | null {
    try {
      return this.apply(board, moves, options);
    } catch (error) {
      if (this.#handle !== 0 && this.#parseResults()[0]?.illegal_move) return null;
      throw error;
    }
  }

  /** Returns an equivalent move sequence of equal or shorter length. */
  shorten(board: Board, moves: NonNullable<Moves>, options?: Options): Route {
    return toRoute(this.query("shorten", board, options, formatMoves(moves))) as Route;
  }

  /** With `asMoves`, returns the moves from the goal to each sampled board. */
  scramble(options: Options & Scramble & { asMoves: true }): string[];
  /** Returns the tiles of distinct boards, sampled uniformly from those that `options` select. */
  scramble(options?: Options & Scramble & { asMoves?: false }): number[][];
  scramble(options: Options & Scramble & { asMoves?: boolean } = {}): (number[] | string)[] {
    const seed = String(Math.floor(Math.random() * 2 ** 53));
    const readSamples = () =>
      this.#parseResults().map((sample) => sample.moves ?? parseTiles(sample.board));
    try {
      this.#execute("scramble", undefined, undefined, options, ["seed", seed]);
    } catch (error) {
      if (error instanceof SlidebaseError && error.code === "limit") error.found = readSamples();
      throw error;
    }
    return readSamples();
  }

  /** Parses `board` in any format, and returns its rows. */
  rowsOf(board: Board, options?: Options): number[][] {
    return this.query("apply", board, options, "").result.split("/").map(parseTiles);
  }

  /** Returns the text of an SVG image. */
  draw(board: Board, { moves, ...options }: Options & Drawing = {}): string {
    return this.query("draw", board, options, moves === undefined ? moves : formatMoves(moves)).svg;
  }

  /** Benchmarks the algorithms on `n` boards per depth: by default, 100 at 2, 4, ..., 24. */
  compare(options: Options & Pick<Scramble, "n" | "depth" | "seed"> = {}): Trial[] {
    this.#execute("compare", undefined, undefined, options, []);
    return this.#parseResults() as unknown as Trial[];
  }

  /** Counts the boards per distance. With `depth`, stops there and needs no complete table. */
  stats(options: Options & { depth?: number } = {}): Statistics {
    return this.query("stats", undefined, options);
  }

  /** Frees the solver's memory without waiting for garbage collection. */
  close(): void {
    if (finalizers.unregister(this)) this.runtime.c.slidebase_solver_close(this.#handle);
    this.#handle = 0;
  }

  /** Throws after close(), and on a reentrant call from onProgress. */
  protected get handle(): number {
    if (this.#handle === 0) throw new SlidebaseError("bad_input", "the solver is closed");
    if (this.runtime.onProgress)
      throw new SlidebaseError("bad_input", "onProgress cannot run a query");
    return this.#handle;
  }

  protected query(
    command: string,
    board: Board | undefined,
    options?: Options,
    moves?: string,
  ): ResultFields {
    this.#execute(command, command === "stats" ? undefined : toText(board), moves, options, []);
    return JSON.parse(this.#readJson()) as ResultFields;
  }

  #readJson(): string {
    return this.runtime.readString(this.runtime.c.slidebase_json(this.#handle));
  }

  #parseResults(): ResultFields[] {
    const lines = this.#readJson().split("\n");
    return lines.slice(0, -1).map((line) => JSON.parse(line) as ResultFields);
  }

  /** Calls slidebase_ask(). `defaults` are option pairs, which `options` override. */
  #execute(
    command: string,
    board: string | undefined,
    moves: string | undefined,
    options: Options | undefined,
    defaults: string[],
  ): void {
    const { runtime, handle } = this;
    const pairs = options === undefined ? defaults : [...defaults, ...toOptionPairs(options)];
    const onProgress = options?.onProgress ?? this.#options?.onProgress;
    const signal = options?.signal ?? this.#options?.signal;
    if (signal?.aborted) throw new SlidebaseError("cancelled", "cancelled");
    const optionsPointer = pairs.length > 0 ? runtime.writeStrings(pairs) : 0;

    // An exception must not unwind WebAssembly frames: it cancels the call and is rethrown below.
    const thrown: unknown[] = [];
    runtime.onProgress = (fraction, lowerBound) => {
      try {
        return onProgress?.({ fraction, lowerBound }) !== false && !signal?.aborted;
      } catch (error) {
        thrown.push(error);
        return false;
      }
    };
    try {
      runtime.endCall(
        runtime.c.slidebase_ask(
          handle,
          runtime.writeString(command),
          runtime.writeString(board),
          runtime.writeString(moves),
          optionsPointer,
        ),
      );
    } catch (error) {
      if (error instanceof SlidebaseError && error.code === "limit") {
        const [fields] = this.#parseResults();
        error.lowerBound = fields?.lower_bound;
        error.upperBound = fields?.upper_bound;
      }
      throw thrown.length > 0 ? thrown[0] : error;
    } finally {
      runtime.onProgress = undefined;
    }
  }
}
