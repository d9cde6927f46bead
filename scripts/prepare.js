// Builds what the package ships: the command line, the notebook and the API's types. `prepare` is the only script that
// npm runs when it installs from git, but npm also runs it after an install in a checkout, where there is nothing to do.
import { execFileSync } from 'node:child_process';
import { realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const { npm_command: command, npm_config_local_prefix: project } = process.env;
const here = realpathSync(join(import.meta.dirname, '..'));

if (['pack', 'publish'].includes(command) || !project || realpathSync(project) !== here) {
  const { root } = await import('./install.js');
  rmSync(join(root, 'build'), { recursive: true, force: true });
  await import('./build-cli.js');

  // Neither the files in public/datasets nor their names may be shipped.
  const { build } = await import('vite');
  await build({ root, publicDir: false, logLevel: 'error', build: { outDir: 'build/site' } });
  rmSync(join(root, 'build/site/datasets'), { recursive: true });

  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', 'scripts/tsconfig.api.json'], { cwd: root, stdio: ['ignore', 2, 2] });
}
