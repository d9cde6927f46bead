import { chromium } from '@playwright/test';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** The path of Chrome or Chromium: CHROME_PATH, then the system's, then Playwright's own. */
export function findChromium() {
  const onPath = (process.env.PATH ?? '').split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const candidates = [process.env.CHROME_PATH, ...onPath, ...USUAL_PLACES, chromium.executablePath()];
  return candidates.find((path) => path && existsSync(path));
}

/** The flag gives WebGPU on a software adapter where there is no GPU. */
export const launchOptions = { executablePath: findChromium(), args: ['--enable-unsafe-webgpu'] };
