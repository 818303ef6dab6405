import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "tokenway";
import * as b from "./support/bpmn.mjs";

const declaration = (encoding) => (encoding ? `<?xml version="1.0" encoding="${encoding}"?>\n` : "");
const file = (name, encoding) => declaration(encoding) + b.bpmn({ name }, b.task("a"));
const nameIn = (bytes) => load(bytes).processes[0].name;
const utf16 = (text) => Buffer.from(text, "utf16le");

test("bytes are UTF-8 unless they say otherwise", () => {
  const bytes = new TextEncoder().encode(file("Prüfung 😀"));
  for (const source of [bytes, bytes.buffer, Buffer.from(bytes)]) assert.equal(nameIn(source), "Prüfung 😀");
});

test("a byte order mark decides, whatever the declaration says", () => {
  const text = `\ufeff${file("Prüfung 😀", "ISO-8859-1")}`;
  for (const bytes of [Buffer.from(text), utf16(text), utf16(text).swap16()]) assert.equal(nameIn(bytes), "Prüfung 😀");
});

test("a declared encoding is used, however it is quoted or spelt", () => {
  assert.equal(nameIn(Buffer.from(file("Prüfung", "ISO-8859-1"), "latin1")), "Prüfung");
  assert.equal(nameIn(Buffer.from(file("5 \x80", "Windows-1252").replaceAll('"', "'"), "latin1")), "5 €");
  assert.equal(nameIn(Buffer.from(file("\x92\x8d\x95\xb6", "Shift_JIS"), "latin1")), "注文");
});

test("text is already decoded, so its declaration is not heeded", () => {
  assert.equal(nameIn(file("5 €", "UTF-16")), "5 €");
});

test("bytes that are not in the encoding are refused with their line, and nothing is guessed", () => {
  const bytes = Buffer.from(file("Prüfung", "UTF-8"), "latin1");
  assert.throws(() => load(bytes), { code: "invalid-xml", line: 3, message: /should be UTF-8.*windows-1252/ });
});

test("a file that ends inside a character is refused at its last line", () => {
  assert.throws(() => load(Buffer.from(`${file("x")}\n€`).subarray(0, -1)), { code: "invalid-xml", line: 5 });
});

test("an unknown encoding, or a UTF-16 that is only declared, is refused by name", () => {
  for (const encoding of ["EBCDIC-42", "UTF-16"]) {
    assert.throws(() => load(Buffer.from(file("x", encoding))), {
      code: "invalid-xml",
      line: 1,
      message: RegExp(encoding),
    });
  }
});

test("UTF-16 with no byte order mark is refused, not misread", () => {
  assert.throws(() => load(utf16(file("x", "UTF-16"))), { code: "invalid-xml" });
});

test("among several files, the refusal says which", () => {
  assert.throws(() => load([file("x"), Buffer.from([0xff])]), { source: 1, message: /^Source 2 of 2/ });
});
