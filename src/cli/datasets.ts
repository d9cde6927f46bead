import { Argument, type Command } from 'commander';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, messageOf } from '../common/errors.ts';
import { downloadMarkets, PAPER_MARKETS, type PaperMarket, type Progress } from '../market/zenodo/index.ts';
import { writeWhole } from './output.ts';
import { ProgressLine } from './progress.ts';

const ALL = Object.keys(PAPER_MARKETS) as PaperMarket[];
const line = new ProgressLine();

export function addDatasetsCommand(program: Command): void {
  program
    .command('datasets')
    .description("download the paper's markets from Zenodo")
    .addArgument(new Argument('[markets...]', 'all four by default').choices(ALL))
    .option('--out <folder>', 'where to put them', join('public', 'datasets'))
    .option('--zenodo <url>', "another server that speaks Zenodo's API")
    .action(async (markets: PaperMarket[], { out, zenodo }: { out: string; zenodo?: string }) => {
      const downloads = downloadMarkets(markets.length ? markets : ALL, { baseUrl: zenodo, onProgress });
      for await (const { bytes, ...origin } of downloads) {
        line.clear();
        await save(out, `${origin.fileName}.credit.json`, `${JSON.stringify(origin, null, 2)}\n`);
        await save(out, origin.fileName, bytes);
        console.error(`${origin.fileName}: ${origin.credit}`);
        console.log(join(out, origin.fileName));
      }
    });
}

function onProgress(progress: Progress): void {
  if (progress.phase === 'waiting') {
    line.clear();
    console.error(`warning: ${progress.reason}. Trying again in ${progress.seconds} s.`);
  } else {
    line.bar(progress.bytes / progress.totalBytes, progress.file);
  }
}

async function save(folder: string, name: string, data: string | Uint8Array): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw new InputError(`Could not write ${name} (${messageOf(error)}). Choose another folder with --out.`);
  });
  await writeWhole(join(folder, name), data);
}
