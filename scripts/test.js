// Every check, in order of speed. Installs the packages and a browser first, if they are missing.
import { spawnSync } from 'node:child_process';
import { root } from './install.js';

function run(command) {
  console.log(`\n$ ${command}`);
  const { status } = spawnSync(command, { cwd: root, stdio: 'inherit', shell: true });
  if (status !== 0) process.exit(status ?? 1);
}

const { findChromium } = await import('./chromium.js');
if (!findChromium()) run('npx playwright install chromium');

run('npm run -s lint');
run('npm run -s types');
run('node scripts/build-cli.js');
run('npx vitest run');
run('npm run -s build');
run('npx playwright test');
