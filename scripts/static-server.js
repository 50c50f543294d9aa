// A static file server for development and tests.
import { readFile, stat } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";

/** @type {Record<string, string>} */
const types = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

/**
 * @typedef {object} Options
 * @property {number} [port] any free one if left out
 * @property {string} [base] the path that the folder is served under, such as "/course/gpu/"
 * @property {Record<string, string | Uint8Array>} [pages] extra files, by path
 * @property {(path: string) => Record<string, string>} [headers] extra headers for a path
 */

/**
 * Serves a folder on the loopback address.
 * @param {string} folder
 * @param {Options} [options]
 */
export async function serve(folder, { port = 0, base = "/", pages = {}, headers = () => ({}) } = {}) {
  const server = createServer(async (request, response) => {
    try {
      const { pathname } = new URL(request.url ?? "/", "http://localhost");
      const path = decodeURIComponent(pathname).replace(/\/$/, "/index.html");
      let body = pages[path];
      if (body === undefined) {
        if (!path.startsWith(base)) throw new Error("outside the site");
        const file = join(folder, normalize(`/${path.slice(base.length)}`));
        if ((await stat(file)).isDirectory()) return response.writeHead(301, { location: `${pathname}/` }).end();
        body = await readFile(file);
      }
      const type = types[extname(path)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, "cache-control": "no-cache", ...headers(path) }).end(body);
    } catch {
      response.writeHead(404, { "content-type": "text/plain" }).end("Not found");
    }
  });
  await new Promise((resolve, reject) => server.on("error", reject).listen(port, "127.0.0.1", () => resolve(null)));
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}${base}`,
    pages,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
