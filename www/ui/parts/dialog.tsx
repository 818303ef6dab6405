import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./button.js";
import { Toast } from "./toast.js";

interface Props {
  title: string;
  class?: string;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, class: look = "", onClose, children }: Props) {
  const [dialog, id] = [useRef<HTMLDialogElement>(null), useId()];
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.setAttribute("closedby", "any");
    element?.showModal();
    // Closing, and not just removing it, gives the focus back.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class={`dialog ${look}`} aria-labelledby={id} onClose={onClose}>
      <div class="dialog-head">
        <h2 id={id}>{title}</h2>
        <Button icon="close" label="Close" class="quiet" onClick={onClose} />
      </div>
      <div class="dialog-body">{children}</div>
      <Toast />
    </dialog>
  );
}
