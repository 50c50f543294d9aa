// The panels, in the order of their tabs.
import type { PanelEntry } from "../state/panel.ts";
import { BlocksPanel } from "./blocks.ts";
import { PipelinePanel } from "./pipeline.ts";
import { RegistersPanel } from "./registers.ts";
import { SMPanel } from "./sm.ts";
import { UnitsPanel } from "./units.ts";
import { WarpsPanel } from "./warps.ts";
import { WhyPanel } from "./why.ts";

export const panels: readonly PanelEntry[] = [
  { name: "warps", title: "Warps", area: "timeline", element: WarpsPanel },
  { name: "pipeline", title: "Pipeline", area: "timeline", element: PipelinePanel },
  { name: "units", title: "Units", area: "timeline", element: UnitsPanel },
  { name: "blocks", title: "Blocks", area: "timeline", element: BlocksPanel },
  { name: "why", title: "Why it waits", area: "detail", element: WhyPanel },
  { name: "sm", title: "Inside the SM", area: "detail", element: SMPanel },
  { name: "registers", title: "Registers", area: "detail", element: RegistersPanel },
];
