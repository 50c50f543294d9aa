// Serves dist/ until interrupted.
import { dist } from "./project.js";
import { serve } from "./static-server.js";

const port = Number(process.argv[2] ?? 8080);
try {
  const { url } = await serve(dist, { port });
  console.log(`Warpline is at ${url} (Ctrl-C stops it)`);
} catch (error) {
  console.error(`Cannot serve on port ${process.argv[2] ?? port}: ${error}\nName another: ./build.sh serve 8081`);
  process.exit(1);
}
