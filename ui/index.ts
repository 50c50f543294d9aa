// The package's entry: the API everywhere, and the element in a browser.
export * from "./api/index.ts";
export type * from "./element-types.ts";

if (typeof customElements !== "undefined" && !customElements.get("warpline-sim")) void import("./element.ts");
