// Each suite yields rows of [work, ours, the other, their figure, ratio]. All of a row's figures come from one run.
import { join } from 'node:path';
import { askPeer, cli } from './hosts.js';
import { besideRelease } from './release.js';
import { byRate, byTime } from './rows.js';

const DEFAULT = { stocks: 150, days: 32 };
/** A software adapter, and stock TensorFlow.js, would take minutes over the default batch. */
const SMALL = { stocks: 48, days: 4 };
/** The fast recipe's batch, in any market. */
const FAST = { stocks: 8, days: 16, settings: { recipe: 'fast' } };
const OFF_DEFAULT = [
  ...[13, 117, 496].map((stocks) => ({ stocks })),
  ...[
    { d: 128 },
    { d: 256 },
    { length: 5 },
    { length: 20 },
    { w: 5 },
    { w: 20 },
    { heads: 1 },
    { heads: 4 },
    { k: 10 },
    { k: 300 },
  ].map((settings) => ({ settings })),
];

export const SUITES = {
  async *step({ chromium, node, peer, threads }) {
    const asked = { backend: 'wasm', shape: DEFAULT, threads: 1, seconds: 6 };
    const jax = await chromium.run({ ...asked, who: 'jax' });
    const stock = await chromium.run({ ...asked, who: 'stock', shape: SMALL });
    const torch =
      peer && askPeer(peer, '--threads', threads, 'step', '--stocks', DEFAULT.stocks, '--batch', DEFAULT.days)[0];
    for (const host of [chromium, node]) {
      const ours = await host.run({ ...asked, who: 'ours', threads });
      const work = `Step on Wasm, ${host.name}`;
      if (torch) yield byRate(work, ours, 'PyTorch', torch);
      yield byRate(work, ours, `jax-js in ${chromium.name}`, jax);
      if (host === chromium) yield byRate(work, ours, 'stock TensorFlow.js', stock);
    }
  },

  async *gpu({ chromium, node, peer, cuda }) {
    const host = cuda ? node : chromium;
    const asked = { backend: 'webgpu', shape: cuda ? DEFAULT : SMALL, threads: 1, seconds: 4 };
    const ours = await host.run({ ...asked, who: 'ours' });
    const work = `Step, ${ours.device}`;
    yield byRate(work, ours, 'stock TensorFlow.js', await host.run({ ...asked, who: 'stock' }));
    if (cuda && peer)
      yield byRate(work, ours, 'PyTorch on CUDA', askPeer(peer, 'step', '--device', 'cuda', '--steps', 50)[0]);
  },

  /** What a step on WebGPU costs before any shader runs, beside the whole step on one Wasm thread. */
  async *overhead({ chromium, node }) {
    for (const host of [chromium, node]) {
      const asked = { shape: FAST, threads: 1, seconds: 2 };
      const { milliseconds, ...calls } = await host.run({ ...asked, who: 'overhead', backend: 'webgpu' });
      const wasm = await host.run({ ...asked, who: 'ours', backend: 'wasm' });
      const counts = Object.entries(calls).map(([name, count]) => `${name} ${count}`);
      const wasmSeconds = (FAST.stocks * FAST.days) / wasm.stockDaysPerSecond;
      yield byTime(`Empty step, ${host.name}: ${counts.join(', ')}`, milliseconds / 1000, 'a Wasm step', wasmSeconds);
    }
  },

  async *shapes({ chromium, threads }) {
    let usual;
    for (const { stocks = DEFAULT.stocks, settings } of [{}, ...OFF_DEFAULT]) {
      const asked = { backend: 'wasm', shape: { stocks, days: DEFAULT.days, settings }, seconds: 3 };
      const ours = await chromium.run({ ...asked, who: 'ours', threads });
      const days = Math.min(DEFAULT.days, Math.ceil(600 / stocks));
      const jax = await chromium.run({ ...asked, who: 'jax', threads: 1, shape: { ...asked.shape, days } });
      usual ??= ours.gflops;
      const name = settings ? Object.entries(settings)[0].join(' ') : `${stocks} stocks`;
      yield byRate(
        `${name}: ${ours.gflops.toFixed(0)} GFLOP/s, ${Math.round((100 * ours.gflops) / usual)}% of the default`,
        ours,
        'jax-js',
        jax,
      );
    }
  },

  async *stages({ peer, markets, threads }) {
    for (const name of peer && markets ? ['USA.csv', 'USA-wide.csv.gz'] : []) {
      const file = join(markets, name);
      // The peer drops stocks that list late, and its k-means would take many minutes on all of the wide file.
      const from = name === 'USA.csv' ? '2020-01-01' : '2023-01-01';
      const [theirs] = askPeer(peer, '--threads', threads, 'prepare', file, '--from', from);
      const { rows, report } = cli('import', file, '--from', from, '--to', from.replace(/01$/, '05'));
      const listed = rows.filter(({ date }) => date === report.from).map(({ symbol }) => symbol);
      const quick = [
        '--regime',
        'ai-rally',
        '--epochs',
        '1',
        '--d',
        '4',
        '--layers',
        '1',
        '--backend',
        'wasm',
        '--threads',
        `${threads}`,
      ];
      const ours = cli('run', file, '--from', from, '--stocks', listed.join(), ...quick);

      const [stocks, excess] = [
        `${ours.data.stocks} stocks`,
        100 * (ours.meanSquaredDistance / theirs.meanSquaredDistance - 1),
      ];
      yield byTime(
        `Codebook, ${stocks} from ${from}: error ${excess > 0 ? '+' : ''}${excess.toFixed(2)}%`,
        ours.seconds.tokens,
        'scikit-learn',
        theirs.seconds.tokens,
      );
      yield byTime(
        `Embeddings and context, ${stocks}`,
        ours.seconds.embeddings + ours.seconds.context,
        `NumPy, ${theirs.stocks} stocks`,
        theirs.seconds.embeddings + theirs.seconds.context,
      );
      yield byTime(
        `Reading all of ${name}`,
        cli('run', file, '--regime', 'ai-rally', '--model', 'always-up', '--backend', 'wasm').seconds.load,
        'pandas',
        theirs.seconds.load,
      );
    }
  },

  /** Equal work: the training steps of the default recipe. */
  async *training({ peer, markets, threads }) {
    if (!peer || !markets) return;
    const file = join(markets, 'USA-small.csv');
    const ours = cli('run', file, '--regime', 'ai-rally', '--backend', 'wasm', '--threads', `${threads}`);
    const theirs = askPeer(peer, '--threads', threads, 'fast', file).at(-1);
    const loss = ({ validationLoss }) => `validation loss ${validationLoss.toFixed(3)}`;
    yield byRate(`Default recipe on USA-small.csv, ${loss(ours)}`, ours, `PyTorch, ${loss(theirs)}`, theirs);
  },

  release: besideRelease,

  /** A ratio of recipes, not of equal work. */
  async *recipe({ peer, markets, threads, peerEpochs }) {
    if (!peer || !markets) return;
    const file = join(markets, 'USA-small.csv');
    const ours = cli('run', file, '--regime', 'ai-rally', '--backend', 'wasm', '--threads', `${threads}`);
    const [prepared, ...epochs] = askPeer(peer, '--threads', threads, 'train', file, '--epochs', peerEpochs);
    const theirs = Object.values(prepared.seconds).reduce((a, b) => a + b) + (epochs.at(-1).seconds * 200) / peerEpochs;
    const best = Math.min(...epochs.map(({ validationLoss }) => validationLoss));
    const name =
      peerEpochs < 200 ? `PyTorch, 200 epochs, scaled from ${peerEpochs}` : `PyTorch, 200 epochs, to ${best}`;
    yield byTime(
      `Default run on USA-small.csv, to a validation loss of ${ours.validationLoss.toFixed(3)}`,
      ours.seconds.total,
      name,
      theirs,
    );
  },
};
