import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { SALES } from "../../bench/support.ts";
import { launchChromium } from "../../support/chromium.ts";
import { CLI } from "../../support/paths.ts";
import { run } from "../../support/process.ts";
import { useFolder } from "../../support/test-folder.ts";

const TABLE = `<img src=x onerror="document.title='broken'"> &amp; é`;
const COLUMN = `</script></title><b>"bold"</b><!-- $& '`;

const folder = useFolder();
const report = () => join(folder.path, "report.html");
const problems = [];
let result;
let page;

beforeAll(async () => {
  const [first, ...others] = SALES.columns;
  const spec = { ...SALES, name: TABLE, columns: [{ ...first, name: COLUMN }, ...others] };
  writeFileSync(join(folder.path, "spec.json"), JSON.stringify(spec));
  const flags = "-c spec.json -f parquet:zstd,orc,jsonl -p 2 --engine duckdb --json --report report.html";
  result = JSON.parse(await run(process.execPath, [CLI, "bench", ...flags.split(" ")], { cwd: folder.path }));

  const browser = await launchChromium();
  page = await browser.newPage({ offline: true });
  page.setDefaultTimeout(0);
  const address = pathToFileURL(report()).href;
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => problems.push(message.text()));
  page.on("request", (request) => request.url() === address || problems.push(request.url()));
  await page.goto(address);
  return () => browser.close();
});

test("draws the measured figures, with no error and no request", async () => {
  const charts = await page.$$eval("canvas", (canvases) =>
    canvases.map((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const series = globalThis.Chart.getChart(canvas).data.datasets.map((dataset) => [...dataset.data]);
      return { title: canvas.ariaLabel, isPainted: data.some((byte) => byte > 0), series };
    }),
  );
  const sweeps = ["Projection", "Selectivity", "Parallelism"];
  expect(charts.map(({ title }) => title)).toEqual(["Size", "Write time", "Full scan", ...sweeps, ...sweeps]);
  expect(charts.filter(({ isPainted }) => !isPainted)).toEqual([]);
  expect(charts[0].series).toEqual([result.formats.map(({ bytes }) => bytes / 1e6)]);
  expect(charts[2].series).toEqual(
    [0, 1].map((engine) =>
      result.formats.map(({ readings }) => readings[engine]?.scan.wallMs.median ?? null),
    ),
  );
  expect(charts[4].series).toEqual(
    result.formats.map(({ readings }) => readings[0].selectivity.map(({ wallMs }) => wallMs.median)),
  );
  expect(problems).toEqual([]);
});

test("shows names as text", async () => {
  expect(await page.title()).toBe(`File formats for ${TABLE}`);
  expect(await page.textContent("h1")).toBe(`File formats for ${TABLE}`);
  expect(await page.innerText("main")).toContain(`rows kept by a filter on ${COLUMN}`);
  expect(await page.locator("img, b").count()).toBe(0);
});

test("states the machine, the versions, the method and the cache, and no path", async () => {
  const text = await page.innerText("main");
  const versions = [`Node.js ${process.versions.node}`, `DuckDB ${result.versions.DuckDB}`];
  const method = ["median of 3 runs", "Warm.", "a reader as much as a format"];
  for (const fact of [`${result.machine.cores} core`, result.checksum, ...versions, ...method]) {
    expect(text).toContain(fact);
  }
  expect(readFileSync(report(), "utf8")).not.toContain(folder.path);
});

test("fits a phone's screen", async () => {
  await page.setViewportSize({ width: 390, height: 800 });
  await page.reload();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
});

test("the charting library is in the page, and not in the command", () => {
  expect(readFileSync(report(), "utf8")).toContain("Chart.js v");
  expect(readFileSync(CLI, "utf8")).not.toContain("Chart.js v");
});
