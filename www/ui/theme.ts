// The system's theme, until the user picks the other one.

import { effect, signal } from "@preact/signals";

const KEY = "tokenway.theme";
const system = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = () => (system.matches ? "dark" : "light");

export const theme = signal(localStorage.getItem(KEY) ?? systemTheme());

export function switchTheme(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  if (theme.value === systemTheme()) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, theme.value);
}

system.addEventListener("change", () => {
  theme.value = localStorage.getItem(KEY) ?? systemTheme();
});

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});
