// Picks the types that tsify generated out of wasm-bindgen's declarations. The rest (raw classes, loaders) needs
// `Symbol.dispose` and the DOM, which the package's users may not have.

const DATA_TYPE = /^export (?:interface|type) (?!(?:Sync)?Init(?:Input|Output)\b)/m;

/** @param {string} declarations */
export function dataTypesOf(declarations) {
  // A declaration starts in the first column, with its documentation if it has any.
  const statements = declarations.split(/^(?=\/\*\*)|(?<!\*\/\r?\n)^(?=export |declare )/m);
  return statements.filter((statement) => DATA_TYPE.test(statement)).join("");
}
