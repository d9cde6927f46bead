import type { Command } from 'commander';
import { once } from 'node:events';
import { createReadStream, existsSync, realpathSync, statSync } from 'node:fs';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join, sep } from 'node:path';
import { pipeline } from 'node:stream';
import { fileURLToPath } from 'node:url';
import sirv from 'sirv';
import * as v from 'valibot';
import { InputError, messageOf } from '../common/errors.ts';
import { parseOrExplain } from '../experiment/settings.ts';
import { SERVED_LIST } from '../market/served.ts';
import { wholeNumber } from '../common/schemas.ts';
import { listFolder } from './listing.ts';
import { numeric } from './options.ts';

/** A browser keeps saved runs under the address, so the port stays the same from one start to the next. */
const PORT = 4870;
/** Relative to the built command, in build/cli. */
const locate = (path: string) => fileURLToPath(new URL(path, import.meta.url));
/** A checkout's build, or an installed package's. */
const SITE = ['../../dist', '../site'].map(locate).find(existsSync);
const DATASETS = locate('../../public/datasets');

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the notebook to this computer alone; the default command')
    .option('--data <folder>', 'list the price files in this folder too')
    .addOption(numeric('--port <n>', '0 takes any free one', PORT))
    .action(async (flags: { data?: string }) => {
      const { port } = parseOrExplain(v.object({ port: v.optional(wholeNumber(0, 65_535), PORT) }), flags);
      if (flags.data !== undefined && !(existsSync(flags.data) && statSync(flags.data).isDirectory())) {
        throw new InputError(`${flags.data} is not a folder. Give --data a folder that holds price files.`);
      }
      if (!SITE) throw new InputError('The notebook has not been built. Run `npm start`, which builds and serves it.');

      const server = await serveNotebook({ site: SITE, datasets: DATASETS, data: flags.data, port });
      console.log(`CRAFT Lab is at http://localhost:${(server.address() as AddressInfo).port}/ (Ctrl-C stops it)`);
    });
}

interface Folders {
  site: string;
  /** The checkout's own prices, which may be links to anywhere. */
  datasets?: string;
  data?: string;
}

export async function serveNotebook({ port, ...folders }: Folders & { port: number }): Promise<Server> {
  const server = createServer(handler(folders));
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    throw new InputError(`Cannot listen on port ${port} (${messageOf(error)}). Choose another with --port.`);
  });
  return server;
}

/** A link may lead out of the folder. */
function liesIn(folder: string, name: string): boolean {
  return realpathSync(join(folder, name)).startsWith(join(realpathSync(folder), sep));
}

/** A file in `data` hides one of the same name in `datasets`. */
function handler({ site, datasets, data }: Folders): RequestListener {
  const serveSite = sirv(site, { dev: true });
  const folders = [datasets, data].filter((folder) => folder !== undefined);
  const files = () =>
    new Map(
      folders.filter(existsSync).flatMap((folder) =>
        listFolder(folder)
          .filter(({ name }) => folder === datasets || liesIn(folder, name))
          .map((file) => [file.name, { file, folder }] as const),
      ),
    );

  return (request, response) => {
    // Another site could point its own name at this computer, and read the prices through it.
    if (!/^(localhost|127\.0\.0\.1)(:\d+)?$/.test(request.headers.host ?? ''))
      return void response.writeHead(403).end();
    const [path] = request.url!.split('?');
    // A server may ignore Range. The notebook never sends it, and sirv fails on a malformed one.
    delete request.headers.range;
    try {
      if (!path.startsWith('/datasets/')) return serveSite(request, response);
      response.setHeader('Cache-Control', 'no-store');
      const listed = [...files().values()];
      if (path === `/${SERVED_LIST}`) return void response.end(JSON.stringify(listed.map(({ file }) => file)));
      const found = listed.find(({ file }) => `/datasets/${file.name}` === decodeURIComponent(path));
      if (!found) return void response.writeHead(404).end();
      response.writeHead(200, { 'Content-Type': 'application/octet-stream', 'Content-Length': found.file.bytes });
      pipeline(createReadStream(join(found.folder, found.file.name)), response, () => {});
    } catch (error) {
      if (response.headersSent) response.destroy();
      else response.writeHead(error instanceof URIError ? 400 : 500).end();
    }
  };
}
