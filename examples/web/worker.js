// Generates tables and runs searches in a Web Worker, so that the main thread never blocks.

import { SlidebaseError, Solver, Table } from "./node_modules/slidebase/index.js";
import { splitMoves, toSolverOptions } from "./game.js";

/** @import { Game, Plan } from "./game.js" */

const MAX_TABLE_CELLS = 12;
const MAX_OPTIMAL_SEARCH_CELLS = 16;
const OPTIMAL_SEARCH_SECONDS = 2;

/** @type {{ key: string, solver: Solver } | undefined} */
let cached;

/** @param {Game} game */
async function getSolver(game) {
  const options = toSolverOptions(game);
  const key = JSON.stringify(options);
  if (cached?.key !== key) {
    const usesTable = game.start.length <= MAX_TABLE_CELLS;
    const solver = await (usesTable ? Table.generate(options) : Solver.create(options));
    cached?.solver.close();
    cached = { key, solver };
  }
  return cached.solver;
}

/**
 * Returns an optimal route if the search finishes before its timeout, or else a suboptimal route.
 * @param {Solver} solver
 * @param {Game} game
 * @param {number[]} board
 */
function findRoute(solver, game, board) {
  if (board.length > MAX_OPTIMAL_SEARCH_CELLS) return solver.solve(board, { quick: true });
  // At these sizes a quick solution can start with an exact search, so it needs the timeout too.
  const route = solver.solve(board, { quick: true, timeout: OPTIMAL_SEARCH_SECONDS });
  if (route === null || route.optimal) return route;
  try {
    const moves = solver.solve(board, { timeout: OPTIMAL_SEARCH_SECONDS }) ?? "";
    return { moves, optimal: true, lowerBound: splitMoves({ ...game, moves }).length };
  } catch (error) {
    if (!(error instanceof SlidebaseError && error.code === "limit")) throw error;
    return { ...route, lowerBound: Math.max(route.lowerBound, error.lowerBound ?? 0) };
  }
}

export const handlers = {
  /**
   * @param {Game} game
   * @returns {Promise<Plan>}
   */
  async plan(game) {
    const solver = await getSolver(game);
    let board = solver.apply(game.start, game.moves);
    const route = findRoute(solver, game, board);
    const counts = solver instanceof Table ? solver.counts : [];
    if (!route) return { from: game.moves, steps: null, optimal: false, lowerBound: 0, counts };
    const steps = splitMoves({ ...game, moves: route.moves }).map((letters) => {
      const previousBoard = board;
      board = solver.apply(board, letters);
      return { letters, tile: previousBoard[board.indexOf(0)] };
    });
    return {
      from: game.moves,
      steps,
      optimal: route.optimal,
      lowerBound: route.lowerBound,
      counts,
    };
  },

  /**
   * @param {Game} game
   * @param {number} depth
   */
  async scramble(game, depth) {
    return (await getSolver(game)).scramble({ depth })[0];
  },
};

/** @param {MessageEvent<{ name: keyof typeof handlers, game: Game, depth: number }>} event */
onmessage = async ({ data: { name, game, depth }, ports: [replyPort] }) => {
  try {
    replyPort.postMessage({ result: await handlers[name](game, depth) });
  } catch (error) {
    replyPort.postMessage({ error: /** @type {Error} */ (error).message });
  }
};
