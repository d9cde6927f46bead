// The market on show. A choice that fails to open changes nothing but the message.
import { proxy } from 'comlink';
import { messageOf } from '../../common/errors.ts';
import type { Opened, MarketSource } from '../../experiment/market-source.ts';
import type { Question, ReadOptions } from '../../market/read/index.ts';
import { explore } from './explore.ts';
import { library } from './library.svelte.ts';
import { defaultChoice, type DataChoice } from '../../services/data-choice.ts';
import type { Dataset } from '../../services/storage.ts';
import { view } from './view.svelte.ts';

export interface Shown extends Opened {
  source: MarketSource;
  choice: DataChoice;
  dataset?: Dataset;
}

class Data {
  shown = $state.raw<Shown>();
  /** From 0 to 1 while files are being read. */
  progress = $state<number>();
  problem = $state<string>();
  asking = $state.raw<{ question: Question; answer(options: ReadOptions): void }>();
  private latest = 0;

  /** `draft` is a new or changed dataset, which is stored only if it opens. Returns whether it did. */
  async open(asked: DataChoice, draft?: Dataset): Promise<boolean> {
    const turn = ++this.latest;
    const choice = $state.snapshot(asked);
    [this.progress, this.problem, this.asking] = [0, undefined, undefined];
    try {
      if (choice.data !== defaultChoice().data) await library.ready;
      const dataset = draft ?? library.find(choice.data);
      const source = await library.sourceOf(choice, dataset);
      const onProgress = (fraction: number) =>
        turn === this.latest && this.progress !== undefined && (this.progress = fraction);
      const opened = await explore((explorer) => explorer.open(source, proxy(onProgress)));
      if (turn !== this.latest) return false;
      if ('question' in opened) {
        this.asking = { question: opened.question, answer: (options) => this.open(choice, amended(dataset!, options)) };
        return false;
      }
      if (draft) await library.save(draft);
      if (this.shown && this.shown.hash !== opened.hash) view.page.run = undefined;
      [this.shown, view.data] = [{ ...opened, source, choice, dataset }, { ...choice }];
      return true;
    } catch (error) {
      if (turn === this.latest) this.problem = messageOf(error);
      return false;
    } finally {
      if (turn === this.latest) this.progress = undefined;
    }
  }

  /** Reads the dataset on show again, with other options. */
  amend(options: ReadOptions): Promise<boolean> {
    return this.open(this.shown!.choice, amended(this.shown!.dataset!, options));
  }
}

function amended(dataset: Dataset, options: ReadOptions): Dataset {
  return { ...dataset, options: { ...dataset.options, ...options }, revision: Date.now() };
}

export const data = new Data();
