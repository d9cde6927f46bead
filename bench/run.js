// Prints speed ratios as a Markdown table. Run it on an idle machine.
import { Argument, program } from 'commander';
import { availableParallelism, cpus } from 'node:os';
import { inChromium, inNode } from './hosts.js';
import { SUITES } from './suites.js';

program
  .name('npm run bench --')
  .addArgument(new Argument('[suites...]', 'all by default').choices(Object.keys(SUITES)))
  .option('--peer <command>', 'runs the Python peer, such as "python bench/peer/bench.py"')
  .option('--markets <folder>', 'holds USA.csv, USA-small.csv and USA-wide.csv.gz')
  .option('--release <folder>', 'a checkout of release 0.1.0, to time whole commands beside')
  .option('--sweep <values>', 'the values of k to sweep beside it', '10,25,50,100,150,200,250,300')
  .option('--threads <n>', 'for us and the peer alike', Number, availableParallelism())
  .option('--peer-epochs <n>', "how many of the peer's 200 epochs to run", Number, 5)
  .option('--cuda', 'run the gpu suite in Node at full size, and the peer on CUDA')
  .parse();

const options = program.opts();
const [chromium, node] = [options.cuda ? undefined : await inChromium(), await inNode()];
console.log(`${cpus()[0].model}, ${options.threads} threads. Rates are stock-days a second.\n`);
console.log('| Work | Ours | Beside | Theirs | We are faster by |\n|---|--:|---|--:|--:|');
try {
  for (const suite of options.cuda ? ['gpu'] : program.args.length ? program.args : Object.keys(SUITES)) {
    for await (const row of SUITES[suite]({ ...options, chromium, node })) console.log(`| ${row.join(' | ')} |`);
  }
  if (!options.peer || !options.markets) console.log('\nRows that need --peer, --markets or --release were left out.');
} finally {
  await chromium?.close();
}
