// Runs a module's `main`, and gives it what src/lib.rs imports.
//
//   node host.mjs MODULE.wasm

import console from "node:console";
import { readFileSync } from "node:fs";
import { performance } from "node:perf_hooks";
import { argv } from "node:process";
import { TextDecoder } from "node:util";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => void} main
 */

/**
 * Prints a line of UTF-8 from the module's memory.
 * @param {number} address
 * @param {number} length
 */
function print(address, length) {
  console.log(new TextDecoder().decode(new Uint8Array(memory.buffer, address, length)));
}

const host = { print, milliseconds: () => performance.now() };
const { instance } = await WebAssembly.instantiate(readFileSync(argv[2]), { host });
const { memory, main } = /** @type {Exports} */ (instance.exports);
main();
