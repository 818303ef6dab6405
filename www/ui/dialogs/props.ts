import type { Workbench } from "../../workbench.js";

export interface DialogProps {
  bench: Workbench;
  close(): void;
}
