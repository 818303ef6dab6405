// What the package can ship of wasm-bindgen's declarations. As they stand they need `Symbol.dispose` and the DOM,
// which its users may not have.

const DATA_TYPE = /^export (?:interface|type) (?!(?:Sync)?Init(?:Input|Output)\b)/m;

/**
 * The types that tsify generated.
 * @param {string} declarations
 */
export function dataTypesOf(declarations) {
  // A declaration starts in the first column, with its documentation if it has any.
  const statements = declarations.split(/^(?=\/\*\*)|(?<!\*\/\r?\n)^(?=export |declare )/m);
  return statements.filter((statement) => DATA_TYPE.test(statement)).join("");
}

/**
 * The raw classes without their members. No entry exports one, but the modules behind the entries pass them around.
 * @param {string} declarations
 */
export function opaqueClassesOf(declarations) {
  const names = declarations.match(/(?<=^export class )\w+/gm) ?? [];
  return names.map((name) => `export declare class ${name} { #private; }\n`).join("");
}
