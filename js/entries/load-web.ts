// The bindings fetch the wasm from beside themselves, in a way that bundlers for the web recognise.
import init from "../../pkg/tokenway.js";

await init();
