// The Export menu's files. The core writes most of them, as it does for the command line.
import type { ExportFormat } from "../api/index.ts";
import { typedValue } from "../forms/argument.ts";
import { baseName, launchFileOf, stem, textOf } from "../session/input.ts";
import type { Session } from "../session/session.ts";
import type { State } from "../state/store.ts";
import { pngOf, saveFile } from "./save.ts";
import { savedPageOf } from "./snapshot.ts";

export interface Export {
  readonly title: string;
  readonly about: string;
  readonly applies: (session: Session) => boolean;
  readonly save: (session: Session) => Promise<void>;
}

function nameFor({ input }: Session, ending: string): string {
  return stem(input?.program ?? input?.title ?? "").replace(/[^\p{L}\p{N}_-]+/gu, "_") + ending;
}

/** The cycles in view, on the SM in view. */
async function timeline({ run, selection, range }: State, format: ExportFormat, type = "text/plain"): Promise<Blob> {
  const window = { sm: selection.sm, from: Math.max(0, Math.floor(range.from)), to: Math.ceil(range.to) };
  return new Blob([(await run?.sim.export(format, window)) ?? ""], { type });
}

function ofRun(title: string, about: string, ending: string, make: (state: State) => Promise<Blob>): Export {
  return {
    title,
    about,
    applies: ({ store }) => store.state.run !== undefined,
    save: async (session) => saveFile(nameFor(session, ending), await make(session.store.state)),
  };
}

function ofText(title: string, about: string, find: (session: Session) => { name?: string; text?: string }): Export {
  return {
    title,
    about,
    applies: (session) => find(session).text !== undefined,
    async save(session) {
      const { name = "", text = "" } = find(session);
      saveFile(baseName(name), new Blob([text]));
    },
  };
}

export async function exportPage(session: Session): Promise<void> {
  saveFile(nameFor(session, ".html"), await savedPageOf(session));
}

/** A preset with its changed figures, if there are any. */
function gpuFileOf({ run }: State): string | undefined {
  const changes = Object.entries(run?.input.set ?? {}).filter(([key]) => !key.startsWith("launch."));
  if (!run || run.input.gpuFile || changes.length === 0) return undefined;
  const written = (value: string) => (/^(true|false)$/.test(value) ? value : JSON.stringify(typedValue(value) ?? ""));
  const lines = [["base", run.loaded.gpu.name], ...changes].map(([key, value]) => `${key} = ${written(value)}\n`);
  return `version = 1\n${lines.join("")}`;
}

const svg = (state: State) => timeline(state, "svg", "image/svg+xml");

export const exportList: readonly Export[] = [
  ofRun("Timeline as SVG", "The cycles in view, for a paper or a page", ".svg", svg),
  ofRun("Timeline as PNG", "The same, for a slide", ".png", async (state) => pngOf(await svg(state))),
  ofRun(
    "Counters as CSV",
    "A row for each line, for a spreadsheet",
    ".csv",
    async ({ run }) => new Blob([(await run?.sim.export("csv")) ?? ""]),
  ),
  ofRun(
    "Report as JSON",
    "What the command line prints with --json",
    ".json",
    async ({ run }) => new Blob([JSON.stringify(run?.report, null, 2), "\n"]),
  ),
  ofRun("Kanata log", "The cycles in view, for Konata", ".kanata", (state) => timeline(state, "kanata")),
  ofRun("Trace events", "The cycles in view, for Perfetto", ".perfetto.json", (state) => timeline(state, "perfetto")),
  ofText("Program", "As it is in the editor", ({ input }) => ({
    name: input?.program,
    text: textOf(input, input?.program),
  })),
  ofText("Launch file", "For the command line, beside the program", ({ input, loaded }) => {
    const name = input && launchFileOf(input);
    return name ? { name, text: textOf(input, name) } : (loaded?.launch ?? {});
  }),
  ofText("GPU file", "The changed figures, for --gpu", ({ store }) => ({
    name: "gpu.toml",
    text: gpuFileOf(store.state),
  })),
  {
    title: "One HTML file",
    about: "This page, to run from disk",
    applies: ({ input }) => input !== undefined,
    save: exportPage,
  },
];
