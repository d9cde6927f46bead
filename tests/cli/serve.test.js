import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { serveNotebook } from '../../src/cli/serve.ts';
import { tempFolder } from '../support/cli.js';
import { expectRefusal } from './helpers.js';

const SECRET = 'not for the page';

/** A site and a folder of prices, beside files that belong to neither. */
async function serve() {
  const root = tempFolder();
  for (const folder of ['site', 'data', 'data/inner', 'data-2']) mkdirSync(join(root, folder));
  writeFileSync(join(root, 'site/index.html'), 'the notebook');
  writeFileSync(join(root, 'data/my prices.csv'), 'prices');
  writeFileSync(join(root, 'data/my prices.csv.credit.json'), 'not JSON');
  for (const path of ['outside.csv', 'data-2/near.csv', 'data/notes.txt', 'data/.hidden.csv', 'data/inner/deep.csv'])
    writeFileSync(join(root, path), SECRET);
  symlinkSync('../outside.csv', join(root, 'data/link.csv'));
  symlinkSync('../data-2/near.csv', join(root, 'data/near.csv'));
  symlinkSync('loop.csv', join(root, 'data/loop.csv'));

  const server = await serveNotebook({ site: join(root, 'site'), data: join(root, 'data'), port: 0 });
  onTestFinished(() => server.close().closeAllConnections());
  const { address, port } = server.address();
  // Unlike fetch, this sends the path as it is written.
  const ask = async (path, headers) => {
    const [response] = await once(get({ host: '127.0.0.1', port, path, headers }), 'response');
    return [response.statusCode, await text(response)];
  };
  return { root, address, port, ask };
}

test('serves the notebook and the folder on loopback', async () => {
  const { address, ask } = await serve();
  expect(address).toBe('127.0.0.1');
  expect(await ask('/')).toEqual([200, 'the notebook']);
  expect(JSON.parse((await ask('/datasets/index.json'))[1])).toEqual([{ name: 'my prices.csv', bytes: 6 }]);
  expect(await ask('/datasets/my%20prices.csv')).toEqual([200, 'prices']);
});

test('serves nothing else', async () => {
  const { root, ask } = await serve();
  const inFolder = ['link.csv', 'near.csv', 'notes.txt', '.hidden.csv', 'inner/deep.csv'];
  const outside = [
    '../outside.csv',
    '..%2Foutside.csv',
    '%2e%2e/outside.csv',
    '../../outside.csv',
    `${root}/outside.csv`,
  ];
  for (const path of [...inFolder, ...outside])
    for (const base of ['/', '/datasets/']) expect(await ask(base + path), base + path).toEqual([404, '']);
  expect(await ask('/datasets/%E0%A4%A')).toEqual([400, '']);
  expect(await ask('/datasets/my%20prices.csv', { host: 'elsewhere.test' })).toEqual([403, '']);
});

test('outlives malformed requests', async () => {
  const { ask } = await serve();
  for (const range of ['bytes=5-1', 'bytes=-5', 'bytes=a-b', 'bytes=99-', 'bytes=1e400-', 'x'])
    expect(await ask('/', { range }), range).toEqual([200, 'the notebook']);
  for (const path of ['/%00', '/%', '//', '*', `/${'a'.repeat(5000)}`, '/index.html/a', '/datasets/%00'])
    expect([200, 400, 404], path).toContain((await ask(path))[0]);
  expect(await ask('/')).toEqual([200, 'the notebook']);
});

test('names a port in use, and a folder that is not one', async () => {
  const { root, port } = await serve();
  await expect(serveNotebook({ site: root, port })).rejects.toThrow(`Cannot listen on port ${port}`);
  await expectRefusal(['--data', join(root, 'outside.csv')], /is not a folder/);
  await expectRefusal(['serve', '--port', '70000'], /port must be a whole number/);
});
