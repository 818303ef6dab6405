import { useEffect } from "preact/hooks";
import { notice } from "../../notices.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";

const FADE_MILLISECONDS = 6000;

const dismiss = () => {
  notice.value = undefined;
};

export function Toast() {
  const current = notice.value;
  useEffect(() => {
    const timer = current?.tone === "done" ? setTimeout(dismiss, FADE_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [current]);
  const act = () => {
    dismiss();
    current?.action?.run();
  };
  return (
    <div class="toast-place" aria-live="polite">
      {current && (
        <div class={`toast ${current.tone}`} role={current.tone === "problem" ? "alert" : "status"}>
          <Icon name={current.tone === "problem" ? "warning" : "task"} />
          <div>
            <strong>{current.title}</strong>
            {current.detail && <p>{current.detail}</p>}
            {current.action && <Button onClick={act}>{current.action.label}</Button>}
          </div>
          <Button icon="close" label="Dismiss" class="quiet" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
