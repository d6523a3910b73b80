// embedding.js TABLE BOARDS: prints the seconds for each 3x3 board through the npm package.

import { readFileSync } from "node:fs";
import { init, Table } from "../build/js/package/index.js";

const [tableBytes, boardBytes] = process.argv.slice(2).map((path) => readFileSync(path));
const wasm = readFileSync(new URL("../build/js/package/slidebase.wasm", import.meta.url));
const texts = boardBytes.toString().trim().split("\n");
const arrays = texts.map((text) => Array.from(text, Number));

const start = performance.now();
await init(wasm);
const table = await Table.open(tableBytes);
console.log(
  `JavaScript: ready, from the bytes to an open table\t${(performance.now() - start) / 1e3}`,
);
const opened = performance.now();
table.solve(texts[0]);
console.log(`JavaScript: the first solution, once ready\t${(performance.now() - opened) / 1e3}`);

for (const [job, boards, call] of [
  ["`solve`, text", texts, (board) => table.solve(board)],
  ["`solve`, arrays", arrays, (board) => table.solve(board)],
  ["`hint`", texts, (board) => table.hint(board)],
]) {
  const passes = Array.from({ length: 5 }, () => {
    const before = performance.now();
    boards.forEach(call);
    return (performance.now() - before) / 1e3 / boards.length;
  });
  console.log(`JavaScript ${job}\t${passes.sort((a, b) => a - b)[2]}`);
}
