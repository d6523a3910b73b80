// Runs the JSON cases on stdin through the npm package. Prints one line of JSON for each case:
// { value }, or { error, message } and the bounds of a limit error.

import { readFileSync } from "node:fs";
import { SlidebaseError, Solver } from "../../build/js/web/node_modules/slidebase/index.js";

const renameKeys = (object, pattern, replacer) =>
  Object.fromEntries(
    Object.entries(object).map(([name, value]) => [name.replace(pattern, replacer), value]),
  );

const solver = await Solver.create();
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const { query, board, moves, options = {} } = JSON.parse(line);
  const jsOptions = renameKeys(options, /_(.)/g, (_, letter) => letter.toUpperCase());
  const operands = [board, moves].filter((operand) => operand !== undefined);
  if (query === "draw") jsOptions.moves = operands.splice(1)[0];
  try {
    let value = solver[query === "all" ? "solveAll" : query](...operands, jsOptions);
    if (value?.constructor === Object)
      value = renameKeys(value, /[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
    console.log(JSON.stringify({ value }));
  } catch (error) {
    if (!(error instanceof SlidebaseError)) throw error;
    const { code, message, lowerBound = null, upperBound = null } = error;
    const bounds = code === "limit" ? { lower_bound: lowerBound, upper_bound: upperBound } : {};
    console.log(JSON.stringify({ error: code, message, ...bounds }));
  }
}
