// Modules that scripts/bundle.js makes.

/** The editor's own bundle. */
declare module "warpline:editor" {
  export const createEditor: import("./editor/types.ts").EditorModule["createEditor"];
}

declare module "warpline:version" {
  export const version: string;
}
