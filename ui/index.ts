// The package's entry: the API everywhere, and the element in a browser.
export { version } from "warpline:version";
export * from "./api/index.ts";
