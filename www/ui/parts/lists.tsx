import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Button } from "./button.js";
import { Icon, type IconName } from "./icon.js";

export function Empty({ icon, title, children }: { icon: IconName; title: string; children: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h3>{title}</h3>
      <p>{children}</p>
    </div>
  );
}

export const Dot = ({ color }: { color: string | undefined }) => <span class="dot" style={{ color }} />;

/** The first page of a list that may be very long, and a button for more. */
export function usePage<Item>(items: readonly Item[], size: number) {
  const limit = useSignal(size);
  const hidden = items.length - limit.value;
  const more = hidden > 0 && (
    <Button class="quiet wide" onClick={() => (limit.value += size * 4)}>
      Show more ({hidden.toLocaleString("en")} left)
    </Button>
  );
  return { shown: items.slice(0, limit.value), more };
}
