// Compiles the crate into pkg/: the wasm, its bindings and its data types.

import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { outputOf, report, run } from "../commands.mjs";
import { inProject } from "../project.mjs";
import { setUpWasmPack } from "../setup/rust.mjs";
import { whenChanged } from "../stamps.mjs";
import { dataTypesOf } from "./declarations.mjs";

const inputs = ["src", "Cargo.toml", "Cargo.lock", "scripts/build/wasm.mjs", "scripts/build/declarations.mjs"];

// Function names would add a twelfth to the download. Without the list of features, wasm-bindgen uses none of them.
const STRIP_NAMES = ["-Cstrip=symbols", "-Clink-arg=--keep-section=target_features"];

export function buildWasm() {
  return whenChanged({ inputs, stamp: "pkg/.wasm-stamp" }, () => {
    setUpWasmPack();
    report("Compiling Rust to WebAssembly");
    run("wasm-pack", ["build", "--target", "web", "--mode", "no-install", "--no-pack", "--no-gitignore"], {
      env: { CARGO_ENCODED_RUSTFLAGS: [...STRIP_NAMES, ...pathRemappings()].join("\x1f") },
      quiet: true,
    });
    writeFileSync(inProject("pkg/types.d.ts"), dataTypesOf(readFileSync(inProject("pkg/tokenway.d.ts"), "utf8")));
  });
}

/** Panic messages name source files. The crate's own are relative; those of dependencies would name this machine. */
function pathRemappings() {
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  return [
    `--remap-path-prefix=${cargoHome}=/cargo`,
    `--remap-path-prefix=${outputOf("rustc", ["--print", "sysroot"])}=/rust`,
  ];
}
