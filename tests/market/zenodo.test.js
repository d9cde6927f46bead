import { gzipSync, zipSync } from 'fflate';
import { expect, onTestFinished, test } from 'vitest';
import { downloadMarket, downloadMarkets } from '../../src/market/zenodo/index.ts';
import { startZenodoMock, VERSION } from './zenodo-mock.js';

const USA = Buffer.from('date,symbol,close\n2024-01-15,AAA,41.2\n');
const CHN = Buffer.from('date,symbol,close\n2024-01-15,000001,7.5\n');

async function serve(files = { 'CHN.csv': CHN, 'USA.csv': USA }) {
  const mock = await startZenodoMock(files);
  onTestFinished(mock.close);
  const events = [];
  const options = { baseUrl: mock.url, msPerSecond: 10, onProgress: (event) => events.push(event) };
  const pauses = () => events.filter((event) => event.phase === 'waiting').map((event) => event.seconds);
  return { ...mock, events, pauses, options };
}

test('follows the record to a file, with progress and credit', async () => {
  const { options, events } = await serve();
  const download = await downloadMarket('USA', options);
  expect(Buffer.from(download.bytes)).toEqual(USA);
  expect(download).toMatchObject({
    fileName: 'USA.csv',
    recordId: `${VERSION}`,
    checksum: expect.stringMatching(/^md5:/),
  });
  expect(download.credit).toBe(
    `Doe, Jane. Invented prices. Zenodo. https://doi.org/10.5281/zenodo.${VERSION}. CC BY 4.0.`,
  );
  expect(events.at(-1)).toEqual({ phase: 'downloading', file: 'USA.csv', bytes: USA.length, totalBytes: USA.length });
});

test('names the client in every request', async () => {
  const { options, requests } = await serve();
  await downloadMarket('USA', options);
  expect(requests.map(({ headers }) => headers['user-agent'])).toEqual(
    Array(3).fill(expect.stringMatching(/^craft-lab\/\d/)),
  );
});

test.each([
  [{ 'all data.zip': zipSync({ 'data/CHN.csv': CHN, 'data/usa.csv': USA }) }, 1],
  [{ 'CHN.csv.gz': gzipSync(CHN), 'JPN.zip': zipSync({}), 'USA.zip': zipSync({ 'USA.csv': USA }) }, 2],
])('finds markets inside archives, and fetches each once %#', async (files, fetches) => {
  const { options, requests } = await serve(files);
  const found = {};
  for await (const { fileName, bytes } of downloadMarkets(['USA', 'CHN'], options))
    found[fileName] = Buffer.from(bytes);
  expect(found).toEqual({ 'USA.csv': USA, 'CHN.csv': CHN });
  expect(requests.filter(({ path }) => path.endsWith('/content'))).toHaveLength(fetches);
});

test('tries again after faults that pass, waiting longer each time', async () => {
  const { options, faults, pauses } = await serve();
  faults.record.push(504);
  faults.file.push('cut', 'short', 'stall');
  expect(Buffer.from((await downloadMarket('USA', options)).bytes)).toEqual(USA);
  expect(pauses()).toEqual([2, 2, 4, 8]);
});

test('waits out a rate limit: until its reset if that is given, or else a minute', async () => {
  const { options, faults, pauses } = await serve();
  faults.file.push(429, '429-bare');
  await downloadMarket('USA', options);
  expect(pauses()).toEqual([expect.toBeOneOf([3, 4, 5]), 60]);
});

test.each([
  ['file', 504, /status 504/],
  ['file', 'cut', /cut off/],
  ['file', 'corrupt', /MD5 checksum/],
  ['file', 'long', /longer than/],
  ['record', 404, /status 404/],
  ['record', 'html', /not a record/],
])('a %s that keeps failing with %s names the cause and the link', async (kind, fault, cause) => {
  const { options, faults, url } = await serve();
  faults[kind].push(...Array(4).fill(fault));
  const error = await downloadMarket('USA', options).catch((error) => error);
  expect(error).toMatchObject({ name: 'InputError', message: expect.stringMatching(cause) });
  expect(error.message).toContain(`${url}/records/21506172`);
});

test('says what a record holds when the market is not there', async () => {
  await expect(downloadMarket('JPN', (await serve()).options)).rejects.toThrow(/JPN.csv.*lists CHN.csv, USA.csv/);
});

test.each(['stall', '429-bare'])('can be cancelled during a %s', async (fault) => {
  const { options, faults } = await serve();
  faults.file.push(fault);
  const controller = new AbortController();
  const cancelling = {
    ...options,
    msPerSecond: 10_000,
    signal: controller.signal,
    onProgress: () => setTimeout(() => controller.abort()),
  };
  await expect(downloadMarket('USA', cancelling)).rejects.toMatchObject({ name: 'AbortError' });
});
