import type { ComponentChildren } from "preact";
import { Icon, type IconName } from "./icon.js";

interface Props {
  icon?: IconName;
  /** Its name, if it shows no text or too little. */
  label?: string;
  class?: string;
  /** It stays focusable, so that a keyboard keeps its place. */
  isDisabled?: boolean;
  isPressed?: boolean;
  onClick(event: MouseEvent & { currentTarget: HTMLButtonElement }): void;
  children?: ComponentChildren;
}

export function Button({ icon, label, class: look = "", isDisabled, isPressed, onClick, children }: Props) {
  return (
    <button
      type="button"
      class={`button ${children === undefined ? "icon-only" : ""} ${look}`}
      aria-label={label}
      title={label}
      aria-disabled={isDisabled}
      aria-pressed={isPressed}
      onClick={(event) => isDisabled || onClick(event)}
    >
      {icon && <Icon name={icon} />}
      {children !== undefined && <span>{children}</span>}
    </button>
  );
}
