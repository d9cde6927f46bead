// Whole commands beside an earlier release. These ratios come from doing less work, and not from equal work.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { commandIn } from './hosts.js';
import { byTime } from './rows.js';

const RUNS = [
  ['USA-small.csv', ['--regime', 'ai-rally']],
  ['USA.csv', ['--regime', 'ai-rally']],
  ['USA-wide.csv.gz', ['--regime', 'ai-rally']],
  ['USA-wide.csv.gz', ['--test', '2024-01-01:2024-12-31', '--refit-months', '6']],
];

/** Both sides' results, each with the seconds from the command's start to its end. */
function race(release, argsOf) {
  return ['.', release].map((checkout, side) => {
    const start = performance.now();
    const result = commandIn(checkout)(...argsOf(side), '--backend', 'wasm');
    return { ...result, wall: (performance.now() - start) / 1000 };
  });
}

export function* besideRelease({ release, markets, threads, sweep }) {
  if (!release || !markets) return;
  for (const [name, period] of RUNS) {
    const [ours, theirs] = race(release, () => ['run', join(markets, name), ...period, '--threads', `${threads}`]);
    const loss = ({ validationLoss }) => `validation loss ${validationLoss.toFixed(3)}`;
    yield byTime(`${name} ${period.join(' ')}, ${loss(ours)}`, ours.wall, `the release, ${loss(theirs)}`, theirs.wall);
  }

  const folder = mkdtempSync(join(tmpdir(), 'craft-lab-'));
  const experiment = join(folder, 'sweep.json');
  const settings = { k: sweep.split(',').map(Number) };
  writeFileSync(
    experiment,
    JSON.stringify({ version: 1, markets: [resolve(markets, 'USA.csv')], purpose: 'sweep', seeds: [0], settings }),
  );
  const [ours, theirs] = race(release, (side) => [
    'grid',
    experiment,
    '--out',
    join(folder, `${side}`),
    '--threads',
    `${threads}`,
  ]);
  rmSync(folder, { recursive: true });
  yield byTime(`A sweep of k on USA.csv: ${sweep}`, ours.wall, 'the release', theirs.wall);
}
