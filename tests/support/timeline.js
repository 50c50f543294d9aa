// What the panels' tests and benchmark share: small kernels, and ways to read a canvas.
import { settled } from "./browser.js";

/** Returns the files that run a PTX body. Its first instruction is on line 1. */
export function kernel(body, blocks, threads) {
  const head = `.version 8.0 .target sm_80 .address_size 64 .visible .entry k(.param .u64 data) {
    .reg .b32 %r<9>; .reg .b64 %rd<4>; .reg .pred %p<3>; .shared .align 4 .b8 tile[4096];`.replace("\n", "");
  const args = [{ name: "data", type: "u32", count: 16384, fill: "iota" }];
  return {
    "k.ptx": `${head} ${body.trim()}\n}\n`,
    "k.launch.json": JSON.stringify({
      version: 1,
      program: "k.ptx",
      kernel: "k",
      grid: [blocks],
      block: [threads],
      args,
    }),
  };
}

/**
 * Worked out on paper for the teaching GPU, where an integer result takes 4 cycles, and the SFU takes an
 * instruction every 8 and answers after 16. I issues, - is passed over, . needs a result, u finds its unit
 * busy, and b is at the barrier.
 */
export const twoWarps = {
  files: kernel("mov.u32 %r1, %tid.x;\nadd.u32 %r2, %r1, 1;\nex2.approx.f32 %r3, %r2;\nbar.sync 0;\nret;", 1, 64),
  rows: ["I...I...IIbbbbbbbb-I", "-I...I...uuuuuuuIII"],
  letters: { issuing: "I", ready: "-", "arithmetic result": ".", "unit busy": "u", barrier: "b" },
};

/** A loop of 10 instructions, with a load, a branch that only odd lanes fall through, a store and a barrier. */
export function looping(blocks, threads, rounds) {
  const body = `mov.u32 %r1, %tid.x;
    ld.param.u64 %rd1, [data];
    mad.wide.u32 %rd1, %r1, 16, %rd1;
    mov.u32 %r4, tile;
    mad.lo.u32 %r4, %r1, 4, %r4;
    mov.u32 %r2, 0;
  round: ld.global.u32 %r3, [%rd1];
    and.b32 %r5, %r1, 1;
    setp.eq.u32 %p1, %r5, 0;
    @%p1 bra even;
    add.u32 %r6, %r3, %r2;
    st.shared.u32 [%r4], %r6;
  even: bar.sync 0;
    add.u32 %r2, %r2, 1;
    setp.lt.u32 %p2, %r2, ${rounds};
    @%p2 bra round;
    ret;`;
  return kernel(body, blocks, threads);
}

/** Waits until the run has ended and every timeline has drawn it. */
export async function drawn(page) {
  await settled(page);
  const frames = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const busy = page.locator('[aria-busy="true"]');
  for (let calm = 0; calm < 2; calm = (await busy.count()) === 0 ? calm + 1 : 0) await page.evaluate(frames);
}

/** Runs files in the page's element, and waits for its panels. */
export async function show(page, files) {
  await page.evaluate(() => customElements.whenDefined("warpline-sim"));
  const report = await page.locator("warpline-sim").evaluate((sim, files) => sim.load(files), files);
  await drawn(page);
  return report;
}

/** Returns the selection and the cycles in view. */
export function viewOf(panel) {
  return panel.evaluate(({ state: { selection, range } }) => ({ ...selection, ...range }));
}

/** Returns the stretches of the legend's colours down the canvas at a cycle: label, and middle in the viewport. */
export function columnAt(panel, cycle) {
  return panel.evaluate((panel, cycle) => {
    const labels = new Map();
    for (const item of panel.shadowRoot.querySelectorAll(".legend li")) {
      const words = [...item.childNodes].filter((node) => node instanceof Text).map((node) => node.data);
      labels.set(getComputedStyle(item.querySelector(".chip")).backgroundColor, words.join("").trim());
    }
    const canvas = panel.shadowRoot.querySelector(".plot canvas");
    const [{ left, top }, x] = [canvas.getBoundingClientRect(), panel.scale.x(cycle + 0.5)];
    const { data } = canvas.getContext("2d").getImageData(x * devicePixelRatio, 0, 1, canvas.height);
    const stretches = [];
    for (let y = 0; y < canvas.height; y++) {
      const label = labels.get(`rgb(${data.slice(4 * y, 4 * y + 3).join(", ")})`);
      const last = stretches.at(-1);
      if (label && last?.label === label && last.end === y) last.end++;
      else if (label) stretches.push({ label, start: y, end: y + 1 });
    }
    return stretches.map(({ label, start, end }) => ({
      label,
      height: (end - start) / devicePixelRatio,
      x: left + x,
      y: top + (start + end) / 2 / devicePixelRatio,
    }));
  }, cycle);
}
