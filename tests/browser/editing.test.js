// Changing the program, the launch and the GPU, and what happens when that goes wrong.
import assert from "node:assert/strict";
import { test } from "node:test";
import { settled, useBrowser } from "../support/browser.js";
import * as user from "../support/page.js";

const browser = useBrowser();
const vectorAdd = user.exampleText("vector_add.cu");
const strided = vectorAdd.replace("x = a[i]", "x = a[i * 8 % n]");
const lineOf = (text, part) => text.slice(0, text.indexOf(part)).split("\n").length;

test("the run follows an edit, which survives a reload and can be reset", async (t) => {
  const page = await browser.open(t);
  const first = await settled(page);
  assert.equal(first.kernels[0].name, "vector_add");
  const edited = await user.edit(page, strided);
  // Two warps load b in 4 sectors each, and now a in all 8 that it has.
  assert.deepEqual([first.globalLoadSectors, edited.globalLoadSectors], [2 * 8, 2 * 12]);

  await page.reload();
  assert.deepEqual(await settled(page), edited);
  await user.chooseFromMenu(page, "examples", "Shuffles");
  await settled(page);
  await user.chooseFromMenu(page, "examples", "Vector add (changed)");
  assert.deepEqual(await settled(page), edited);

  await user.press(page, "Reset");
  assert.deepEqual(await settled(page), first);
  await user.press(page, "Undo");
  assert.deepEqual(await settled(page), edited);
});

test("an error is shown in place, and does not lock the user out after a reload", async (t) => {
  const page = await browser.open(t);
  const first = await settled(page);
  const broken = vectorAdd.replace("x + y", "x + z");
  assert.deepEqual(await user.edit(page, broken), first);
  assert.match(await user.alertText(page), new RegExp(`vector_add\\.cu, line ${lineOf(broken, "x + z")}:.*z`));
  assert.match(await page.locator(".error-line").innerText(), /x \+ z/);

  await page.reload();
  assert.equal(await settled(page), undefined);
  assert.equal(await user.program(page), broken);
  assert.deepEqual(await user.edit(page, vectorAdd), first);
});

test("a pasted kernel runs at once, and a new parameter keeps the old arguments", async (t) => {
  const page = await browser.open(t);
  await settled(page);
  const scaled = await user.edit(page, vectorAdd.replace("int n)", "int n, float k)").replace("x + y", "k * x + y"));
  assert.deepEqual(scaled.kernels[0].grid, [1, 1, 1]);
  await user.showTab(page, "launch");
  assert.equal(await page.getByLabel("b fill").inputValue(), "100");
  await page.getByLabel("k value").waitFor();

  await user.showTab(page, "source");
  const other = await user.edit(
    page,
    '__global__ void hello() { if (threadIdx.x + blockIdx.x == 0) printf("hello\\n"); }',
  );
  assert.equal(other.kernels[0].name, "hello");
  await user.showTab(page, "console");
  assert.equal(await page.getByRole("log").innerText(), "hello\n");
});

test("a fault names its line and still shows its timeline", async (t) => {
  const page = await browser.open(t);
  await settled(page);
  const report = await user.edit(page, vectorAdd.replace("c[i] =", "c[i + 1] ="));
  assert.match(await user.alertText(page), new RegExp(`line ${lineOf(vectorAdd, "c[i] =")}:.*element 64 of .?c`));
  assert.ok(!report.done && report.cycles > 0);
  await user.until(async () => (await user.drawnColours(page)).length > 2);
});

test("a race is a warning", async (t) => {
  const page = await browser.open(t, "?example=reduction");
  assert.equal((await settled(page)).races, 0);
  const racy = await user.edit(page, user.exampleText("reduction.cu").replace("        __syncthreads();\n", ""));
  assert.ok(racy.done && racy.races > 0);
  assert.match(await page.getByRole("list", { name: "Warnings" }).innerText(), /reduction\.cu, line \d+/);
});

async function setLimit(page, instructions) {
  await user.showTab(page, "gpu");
  await page.getByText("This run", { exact: true }).click();
  await user.fillField(page, "Instruction limit", String(instructions));
  await user.showTab(page, "source");
}

test("a kernel that never ends stops at the limit", async (t) => {
  const page = await browser.open(t);
  await settled(page);
  await setLimit(page, 5000);
  await user.edit(page, user.endlessKernel);
  assert.match(await user.alertText(page), /5,?000/);
});

test("a long run can be cancelled, even after a reload, and its worker can die", async (t) => {
  const page = await browser.open(t);
  const first = await settled(page);
  await setLimit(page, 1e12);
  await user.paste(page, user.endlessKernel);
  await page.getByText(/^\s*Simulating…/).waitFor();
  await user.press(page, "Cancel");
  assert.deepEqual(await settled(page), first);
  await user.press(page, "Show it up to there");
  assert.equal((await settled(page)).kernels[0].name, "spin");

  await page.reload();
  await page.getByText(/^\s*Simulating…/).waitFor();
  await page
    .workers()
    .at(-1)
    .evaluate(() => reportError(new Error("worn out")));
  await settled(page);
  assert.match(await user.alertText(page), /simulator stopped.*worn out/);
  assert.equal(await user.program(page), user.endlessKernel);
  page.errors = page.errors.filter((error) => !error.includes("worn out"));
  assert.ok((await user.edit(page, vectorAdd)).done);
});

test("the launch is a form and JSON, and nonsense is refused by name", async (t) => {
  const page = await browser.open(t);
  const first = await settled(page);
  await user.showTab(page, "launch");
  assert.equal((await user.fillField(page, "Launch Blocks", "3")).warpInstructions, 3 * first.warpInstructions);
  await user.fillField(page, "Launch Threads each", "4096");
  assert.match(await user.alertText(page), /4,?096/);

  await user.press(page, "JSON");
  const launch = user.exampleText("vector_add.launch.json");
  await user.paste(page, launch.replace('"grid"', '"gird"'), "warpline-launch .cm-content");
  await settled(page);
  assert.match(await user.alertText(page), /gird.*grid/);
  await user.paste(page, launch, "warpline-launch .cm-content");
  assert.deepEqual(await settled(page), first);
});

test("what if: a figure changes the run, and the pinned run is compared with it", async (t) => {
  const page = await browser.open(t, "?example=latency");
  const first = await settled(page);
  await user.press(page, "Pin");
  await user.showTab(page, "gpu");
  await page.getByLabel("Find a figure").fill("fp32.latency");
  await user.fillField(page, "units.fp32.latency", "-3");
  assert.match(await user.alertText(page), /units\.fp32\.latency cannot be -3/);
  const slow = await user.fillField(page, "units.fp32.latency", "40");
  assert.ok(slow.cycles > 64 * 40);

  const compare = page.locator("warpline-compare");
  assert.match(await compare.locator("h2").innerText(), /× slower than the pinned run/);
  const cells = await compare
    .getByRole("row", { name: /^Cycles/ })
    .locator("td")
    .allInnerTexts();
  assert.deepEqual(
    cells.slice(0, 2),
    [first, slow].map(({ cycles }) => cycles.toLocaleString("en-US")),
  );
  assert.equal(await compare.getByRole("row", { name: /^Warp instructions/ }).count(), 0);
});

test("the GPU menu says which presets were never held against hardware, and PTX can run as written", async (t) => {
  const page = await browser.open(t);
  const first = await settled(page);
  await page.locator("[popovertarget=gpus]").click();
  assert.match(await page.locator("#gpus .item", { hasText: "GT200" }).innerText(), /never held against hardware/);
  await page.locator("#gpus .item", { hasText: "H100" }).click();
  const folded = await settled(page);
  assert.deepEqual([first.gpu, folded.gpu], ["teaching", "h100"]);
  await user.showTab(page, "ptx");
  await page.locator(".main .remark").first().waitFor();
  await user.showTab(page, "gpu");
  await page.getByLabel("as_written").check();
  assert.ok((await settled(page)).warpInstructions > folded.warpInstructions);
});

test("a sweep plots throughput against 1 to 32 warps", async (t) => {
  const page = await browser.open(t, "?example=latency");
  await settled(page);
  await user.showTab(page, "sweep");
  const sweep = page.locator("warpline-sweep");
  await sweep.locator("circle").nth(31).waitFor();
  const throughput = (await sweep.locator("tbody td").allTextContents()).map(Number);
  assert.ok(throughput[7] > 2 * throughput[0], "more warps hide latency");
  assert.ok(throughput[31] < 1.2 * throughput[15] && throughput[31] <= 1, "until the scheduler is busy");

  await sweep.getByLabel("Values").fill("1..1000");
  await sweep.getByRole("button", { name: "Sweep" }).click();
  assert.match(await sweep.getByRole("alert").innerText(), /at most 64 values/);
});

test("the source is linked both ways with the timeline, and a breakpoint follows its line", async (t) => {
  const page = await browser.open(t);
  await settled(page);
  await page.locator(".heat").first().waitFor();
  await page.locator(".cm-line", { hasText: "float y" }).click();
  await page.locator("warpline-warps .caption", { hasText: "ld.global" }).waitFor();
  assert.match(await page.locator("warpline-code .about").innerText(), /ran 2 times · 32 of 32 lanes/);

  await page.locator(".cm-line", { hasText: "c[i] =" }).click();
  await page.locator(".selected-line", { hasText: "c[i] =" }).waitFor();
  await page.keyboard.press("F9");
  await page.keyboard.press("ControlOrMeta+Home");
  await page.keyboard.insertText("\n\n");
  await settled(page);
  await user.press(page, "Go to the start");
  await page.locator(".selected-line", { hasText: "c[i] =" }).waitFor({ state: "detached" });
  await user.press(page, "Run to the next breakpoint");
  await page.locator(".selected-line", { hasText: "c[i] =" }).waitFor();
});
