import { defineConfig } from '@playwright/test';
import { launchOptions } from './scripts/chromium.js';

export default defineConfig({
  testDir: 'tests/browser',
  timeout: 180_000,
  expect: { timeout: 60_000 },
  workers: 2,
  reporter: 'list',
  forbidOnly: true,
  use: { launchOptions, viewport: { width: 1280, height: 900 }, serviceWorkers: 'block', actionTimeout: 60_000 },
});
