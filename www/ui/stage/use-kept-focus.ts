import { useEffect } from "preact/hooks";

/**
 * A button that has done its work is removed, and would drop the keyboard's focus to the page. If it was in `area`,
 * the focus goes to `refuge` instead. Both are selectors.
 */
export function useKeptFocus(area: string, refuge: string): void {
  useEffect(() => {
    let held: Element | undefined;
    const observer = new MutationObserver(() => {
      if (held === document.activeElement) return;
      observer.disconnect();
      if (held?.isConnected || document.activeElement !== document.body) return;
      document.querySelector<HTMLElement | SVGElement>(refuge)?.focus({ preventScroll: true });
    });
    const onFocus = ({ target }: FocusEvent) => {
      if (!(target instanceof Element) || !target.closest(area)) return;
      held = target;
      observer.observe(document.body, { childList: true, subtree: true });
    };
    addEventListener("focusin", onFocus);
    return () => {
      removeEventListener("focusin", onFocus);
      observer.disconnect();
    };
  }, [area, refuge]);
}
