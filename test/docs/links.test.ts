import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/paths.ts";
import { PAGES, type Page } from "./pages.ts";

function linksOf({ name, text }: Page) {
  const prose = text.replaceAll(/^```.*?^```$/gms, "").replaceAll(/`[^`\n]*`/g, "code");
  return Array.from(prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g), ([, path, anchor]) => ({
    path: path ? join(dirname(name), path) : name,
    anchor,
  }));
}

/** As GitHub makes them. */
function anchorsOf({ text }: Page): string[] {
  return Array.from(text.matchAll(/^#+ (.*)$/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function isBroken({ path, anchor }): boolean {
  const page = PAGES.find(({ name }) => name === path);
  return page && anchor ? !anchorsOf(page).includes(anchor) : !existsSync(join(ROOT, path));
}

test.for(PAGES)("the links in $name lead somewhere", (page) => {
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

test("the README links to every page of the docs", () => {
  const linked = linksOf(PAGES.find(({ name }) => name === "README.md")).map(({ path }) => path);
  const names = PAGES.map(({ name }) => name).filter((name) => name.startsWith("docs"));
  expect(names.filter((name) => !linked.includes(name))).toEqual([]);
});
