// Builds what the package ships: the command line, the notebook and the API's types. `prepare` is the only script that
// npm runs when it installs from git, but npm also runs it after an install in a checkout, where there is nothing to do.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const { npm_command: command, npm_config_local_prefix: project } = process.env;
const here = realpathSync(join(import.meta.dirname, '..'));

if (['pack', 'publish'].includes(command) || !project || realpathSync(project) !== here) {
  if (process.env.npm_config_global === 'true' && basename(here).startsWith('git-clone')) undoGlobalLink();
  Object.assign(process.env, { npm_config_global: 'false', npm_config_location: 'project' });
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

/**
 * For `npm install --global git+…`, npm means to install the build tools in its temporary clone, but inherits the flag
 * and links the clone into the package's global place instead. It would unpack through that link, and delete the clone.
 */
function undoGlobalLink() {
  const lib = process.platform === 'win32' ? '' : 'lib';
  const place = join(process.env.npm_config_global_prefix, lib, 'node_modules', process.env.npm_package_name);
  if (!existsSync(place) || !lstatSync(place).isSymbolicLink() || realpathSync(place) !== here) return;
  unlinkSync(place);
  mkdirSync(place);
}
