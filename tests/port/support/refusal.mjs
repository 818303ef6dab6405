import assert from "node:assert/strict";
import { TokenwayError } from "tokenway";

/** Asserts that `call` throws a `TokenwayError` with this code and a message that matches, and returns it. */
export function assertRefused(call, code, pattern = /./) {
  try {
    call();
  } catch (error) {
    assert.ok(error instanceof TokenwayError, error);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, pattern);
    return error;
  }
  assert.fail(`nothing was refused as ${code}`);
}
