// Dropping, pasting, leaving and shortcuts, which work anywhere on the page.

import type { Signal } from "@preact/signals";
import { isPastedCode, openFiles, openPasted } from "../opening.js";
import type { Workbench } from "../workbench.js";

const isIn = ({ target }: Event, selector: string) => target instanceof Element && target.closest(selector) !== null;
const FIELDS = "input:not([type=range]), textarea, select, [contenteditable]";

/** Gives the function that stops listening. */
export function listenToPage(bench: Workbench, isDragging: Signal<boolean>, closeDialog: () => void): () => void {
  const listening = new AbortController();
  const on = <Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => void) =>
    addEventListener(type, listener, { signal: listening.signal });
  const open = (files: FileList) => {
    closeDialog();
    openFiles(bench, [...files]);
  };

  on("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    isDragging.value = true;
  });
  on("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) isDragging.value = false;
  });
  on("drop", (event) => {
    isDragging.value = false;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    open(event.dataTransfer.files);
  });
  on("paste", (event) => {
    if (isIn(event, FIELDS) || !event.clipboardData) return;
    const text = event.clipboardData.getData("text");
    if (event.clipboardData.files.length > 0) open(event.clipboardData.files);
    else if (/^\s*(<|\{[\s\S]*"steps")/.test(text) || isPastedCode(text)) {
      openPasted(bench, text).then((isOpen) => isOpen && closeDialog());
    }
  });
  // A field keeps what was typed only when it is left.
  on("beforeunload", () => document.querySelector<HTMLElement>(":focus")?.blur());
  on("keydown", (event) => {
    if (bench.mode.peek() !== "run" || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isIn(event, `${FIELDS}, dialog`) || (event.key === " " && isIn(event, "button, a, summary"))) return;
    const { player, session } = bench;
    const action = {
      " ": () => (player.isPlaying.peek() ? player.pause() : bench.play()),
      ".": () => player.step(),
      ",": () => player.seek(session.peek().position.peek() - 1),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  return () => listening.abort();
}
