// Every check, in order of speed. Installs the packages and a browser first, if they are missing.
import { spawnSync } from 'node:child_process';
import { root } from './install.js';

function run(command) {
  console.log(`\n$ ${command}`);
  const { status } = spawnSync(command, { cwd: root, stdio: 'inherit', shell: true });
  if (status !== 0) process.exit(status ?? 1);
}

/** For `--quick`: the unit tests that need no browser and no built command line, and train nothing large. */
const QUICK = [
  ...['compute', 'craft', 'features', 'formulas', 'training', 'evaluation/metrics', 'market/samples', 'market/clean'],
  ...['experiment/keys', 'experiment/run.backends', 'experiment/compare'],
].map((path) => `tests/${path}`);

if (process.argv.includes('--quick')) {
  run('npm run -s types');
  run(`npx vitest run --project node ${QUICK.join(' ')}`);
} else {
  const { findChromium } = await import('./chromium.js');
  if (!findChromium()) run('npx playwright install chromium');

  run('npm run -s lint');
  run('npm run -s types');
  run('node scripts/build-cli.js');
  run('npx vitest run');
  run('npm run -s build');
  run('npx playwright test');
}
