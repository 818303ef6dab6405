// The crate's tests, on this machine.

import { report, run } from "../commands.mjs";
import { setUpCargo } from "../setup/rust.mjs";

export function testRust() {
  setUpCargo();
  report("Testing Rust");
  run("cargo", ["test", "--quiet", "--locked"]);
}
