// The panels, in the order of their tabs.
import type { PanelEntry } from "../state/panel.ts";

export const panels: readonly PanelEntry[] = [];
