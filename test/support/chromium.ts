import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const OFF_THE_NETWORK = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND",
];

/** The headless browser that CHROMIUM names, or else the one on the PATH, with a new profile. */
export function launchChromium(): Promise<Browser> {
  const folders = process.env.PATH!.split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!executablePath) throw new Error("Install Chromium, or set CHROMIUM to the path of a browser like it.");
  return chromium.launch({ executablePath, args: OFF_THE_NETWORK, timeout: 0 });
}
