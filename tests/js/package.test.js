// Tests the npm package that scripts/build-js packs and installs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

const resolvePath = (name) => fileURLToPath(new URL(`../../${name}`, import.meta.url));
const resolveInstalled = (name) => resolvePath(`build/js/web/node_modules/slidebase/${name}`);
const { Solver, Table, SlidebaseError } = await import(resolveInstalled("index.js"));

const tablePath = resolvePath("data/3x3-blank8-moves.slide.zst");
const runCli = (args, input) =>
  execFileSync(resolvePath("build/bin/slidebase"), [...args, "--table", tablePath], {
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  })
    .split("\n")
    .slice(0, -1);
const hasCode = (expected) => (error) => error instanceof SlidebaseError && error.code === expected;

test("opened and generated tables agree with the command line on every board", async () => {
  const boards = runCli(["scramble", "-n", "181440"]);
  const solutions = runCli(["solve"], boards.join("\n"));
  for (const table of [await Table.open(readFileSync(tablePath)), await Table.generate()]) {
    assert.equal(boards.length, 181440);
    boards.forEach((board, i) => {
      const actual = { board, moves: table.solve(board), distance: table.distance(board) };
      assert.deepEqual(actual, { board, moves: solutions[i], distance: solutions[i].length });
    });
    assert.equal(table.solve("123456870"), null);
  }
});

test("a seeded scramble returns the same boards as the command line", async () => {
  const table = await Table.generate();
  for (const depth of ["6", "20-22", "max"]) {
    const expected = runCli([
      "scramble",
      "-n",
      "2",
      "--seed",
      "18446744073709551615",
      "--depth",
      depth,
    ]);
    assert.deepEqual(
      table.scramble({ n: 2, depth, seed: 2n ** 64n - 1n }),
      expected.map((board) => table.play(board)),
    );
  }
});

test("a 2x3 table supports solve, hint, check, play and withGoal", async () => {
  const table = await Table.generate({ size: "2x3" });
  assert.equal(
    table.solve([[4, 1, 2], Uint8Array.of(5, 0, 3)], { notation: "tiles" }),
    "5 4 1 2 3",
  );
  assert.deepEqual(table.hint("123405"), { distance: 1, best: ["r"], after: { u: 2, l: 2, r: 0 } });
  assert.equal(table.check("123405", ["left"], { direction: "tile" }).verdict, "optimal");
  assert.equal(table.check("123405", "lrr").firstWasted, 1);
  assert.equal(table.check("123405", "lrr", { anyLength: true }).passed, true);
  assert.equal(table.check("123405", "lrr", { anyLength: 0 }).passed, false);
  const [board] = table.scramble({ unsolvable: null });
  assert.ok(table.solvable(board), `${board} is unsolvable`);
  assert.equal(table.check("213450", null).passed, true);
  assert.deepEqual(table.play("123405", [5]), table.goal);
  assert.equal(table.play("123405", "d"), null);
  assert.equal(table.withGoal("543210").distance("543201"), 1);
});

test("bad input throws a SlidebaseError, and the module remains usable", async () => {
  const table = await Table.generate();
  for (const board of [
    "867254331",
    "",
    "1".repeat(2e6),
    "867254301\0tile",
    [1, 2],
    [[1, 2], [3]],
    undefined,
    0.5,
  ]) {
    assert.throws(() => table.solve(board), hasCode("bad_input"));
  }
  assert.throws(() => table.solve("1 2/3 0"), hasCode("mismatch"));
  assert.throws(() => table.scramble({ n: -1 }), hasCode("bad_input"));
  assert.throws(() => table.solve("283104765", { goal: "snail" }), hasCode("mismatch"));
  assert.throws(() => table.distance("283104765", { gaol: "snail" }), /no option 'gaol'/);
  assert.throws(() => table.check("123456870"), hasCode("bad_input"));
  assert.throws(() => table.check("123456078", "rr", { anyLength: "no" }), hasCode("bad_input"));
  assert.throws(() => table.scramble(3), hasCode("bad_input"));
  await assert.rejects(Table.generate("2x3"), hasCode("bad_input"));
  await assert.rejects(Table.generate({ size: "7x2" }), hasCode("limit"));
  await assert.rejects(Table.open(new Uint8Array()), hasCode("damaged"));
  const bytes = readFileSync(tablePath);
  bytes[50000] ^= 1;
  const corruptTable = await Table.open(bytes);
  assert.throws(() => corruptTable.solve("867254301"), hasCode("damaged"));
  assert.equal((await Table.generate({ size: "3x4" })).counts.length, 54); // Forces memory growth.
  assert.equal(table.distance("867254301"), 31);
  table.close();
  table.close();
  assert.throws(() => table.distance("867254301"), /closed/);
});

test("a table returns a solution that is longer than 250 letters", async () => {
  const goal = `1 2${" ?".repeat(30)}/${"? ".repeat(31)}0`;
  const table = await Table.generate({ size: "2x32", goal });
  const [board] = table.scramble({ depth: "max", seed: 1 });
  const moves = table.solve(board);
  assert.ok(moves.length > 250, moves);
  assert.equal(moves.length, table.distance(board));
});

const DEEPEST_4X4 = "0C9DFBAE37254861";

test("following a solver's hints solves a 4x4 board optimally", async () => {
  const solver = await Solver.create({ size: "4x4", goal: "snail" });
  let [board] = solver.scramble({ seed: 1 });
  for (let remaining = solver.distance(board); remaining > 0; --remaining) {
    const { distance, best } = solver.hint(board, { notation: "tiles" });
    assert.equal(distance, remaining);
    board = solver.play(board, best.slice(-1));
  }
  assert.deepEqual(board.slice(0, 5), [1, 2, 3, 4, 12]);
});

test("a search reports bounds on timeout, and is cancelled by onProgress or a signal", async () => {
  const solver = await Solver.create({ heuristic: "manhattan" });
  assert.throws(
    () => solver.solve(DEEPEST_4X4, { timeout: 0.01 }),
    ({ code, lowerBound, upperBound }) => {
      assert.equal(code, "limit");
      assert.ok(lowerBound >= 58, `lowerBound is ${lowerBound}`);
      assert.ok(lowerBound < 80, `lowerBound is ${lowerBound}`);
      assert.ok(upperBound >= 80, `upperBound is ${upperBound}`);
      return true;
    },
  );
  assert.throws(
    () => solver.draw(DEEPEST_4X4, { solution: true, timeout: 0.01 }),
    hasCode("limit"),
  );
  const onProgress = ({ lowerBound }) => lowerBound < 62;
  assert.throws(() => solver.solve(DEEPEST_4X4, { onProgress }), hasCode("cancelled"));
  const controller = new AbortController();
  const abortOptions = { signal: controller.signal, onProgress: () => controller.abort() };
  assert.throws(() => solver.solve(DEEPEST_4X4, abortOptions), hasCode("cancelled"));
  assert.throws(
    () => solver.solve(DEEPEST_4X4, { onProgress: () => solver.hint(DEEPEST_4X4) }),
    /cannot run a query/,
  );
  assert.equal(solver.distance("867254301"), 31);
});

test("a quick solution whose exact search times out is marked as suboptimal", async () => {
  const solver = await Solver.create({ memory: "64M", timeout: 0.2 });
  for (const board of [DEEPEST_4X4, "0 7 14 5 12 3 10 9/8 15 6 13 4 11 1 2"]) {
    const route = solver.solve(board, { quick: true });
    assert.equal(route.optimal, false);
    assert.equal(solver.distance(solver.apply(board, route)), 0);
  }
});

test("check and apply accept the Route of a quick solution", async () => {
  const solver = await Solver.create({ size: "30x30", effort: 1 });
  const [board] = solver.scramble({ seed: 2 });
  const route = solver.solve(board, { quick: true });
  assert.equal(route.optimal, false);
  assert.ok(route.lowerBound < route.length, `bound ${route.lowerBound}, length ${route.length}`);
  assert.equal(solver.check(board, route, { anyLength: true }).verdict, "solved");
  assert.equal(solver.distance(solver.apply(board, route)), 0);
});

test("compare returns the same node counts as the command line", async () => {
  const solver = await Solver.create();
  const cliLines = runCli(["compare", "-n", "5", "--depth", "9", "--method", "astar", "--json"]);
  assert.deepEqual(
    solver.compare({ n: 5, depth: 9, method: "astar" }).map(({ nodes }) => nodes),
    cliLines.map((line) => JSON.parse(line).nodes),
  );
});

test("a timed-out scramble reports its partial result", async () => {
  const solver = await Solver.create();
  assert.throws(
    () => solver.scramble({ size: "4x4", depth: [2, 90], each: true, quick: true, timeout: 0.05 }),
    (error) => {
      assert.equal(solver.distance(error.found[0]), 2);
      return true;
    },
  );
});

test("stats with a depth needs no complete table", async () => {
  const solver = await Solver.create({ size: "5x5" });
  assert.deepEqual(solver.stats({ depth: 3 }).counts, [1, 2, 4, 10]);
  assert.equal(solver.stats({ size: "2x2" }).states, 12);
});

test("the package's download size is at most 220 KB gzipped", () => {
  const sizes = readdirSync(resolveInstalled(""))
    .filter((name) => /\.(js|wasm)$/.test(name) && name !== "base64.js") // Development only.
    .map((name) => gzipSync(readFileSync(resolveInstalled(name))).length);
  const totalBytes = sizes.reduce((a, b) => a + b);
  assert.ok(totalBytes <= 220_000, `${totalBytes} bytes: ${sizes.join(" + ")}`);
});
