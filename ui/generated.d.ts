// Modules that scripts/bundle.js makes.

declare module "warpline:worker" {
  /** The worker, as the text of one classic script. */
  const source: string;
  export default source;
}

declare module "warpline:version" {
  export const version: string;
}
