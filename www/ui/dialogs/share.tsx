import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { attempt, tell } from "../../notices.js";
import { linkTo } from "../../project/link.js";
import { Button } from "../parts/button.js";
import { Dialog } from "../parts/dialog.js";
import type { DialogProps } from "./props.js";

export function ShareDialog({ bench, close }: DialogProps) {
  const link = useSignal("");
  useEffect(() => {
    linkTo(bench.project.peek()).then((url) => (link.value = url));
  }, []);
  const copy = async () => {
    if (await attempt("The link could not be copied", () => navigator.clipboard.writeText(link.value)))
      tell("The link is copied");
  };
  return (
    <Dialog title="Share a link" onClose={close}>
      <p class="muted">
        The link carries the model, this run and its variables in its fragment, which browsers send to no server. It
        opens for anyone who can reach this page.
      </p>
      <div class="row">
        <label class="field">
          <span>Link</span>
          <input class="code" readOnly value={link.value} onFocus={({ currentTarget }) => currentTarget.select()} />
        </label>
        <Button class="primary" icon="link" isDisabled={!link.value} onClick={copy}>
          Copy
        </Button>
      </div>
    </Dialog>
  );
}
