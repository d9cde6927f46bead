import { mean } from '../common/arrays.ts';
import { duration } from '../common/format.ts';
import type { Progress } from '../experiment/run.ts';
import { fractionDone, stageLabel } from '../reporting/wording.ts';
import { writeRawError } from './terminal.ts';

const BAR = 24;

/** On standard error: a bar in a terminal, and otherwise a line for each epoch. */
export class ProgressLine {
  constructor(private readonly prefix = '') {}

  readonly show = (progress: Progress): void => {
    if (!('losses' in progress)) return this.draw(`${stageLabel(progress.stage)}…`);
    const { losses, stepsPerEpoch, epochs, secondsLeft } = progress;
    const done = losses.length / stepsPerEpoch;
    const fit = progress.fits > 1 ? `fit ${progress.fit}/${progress.fits}, ` : '';
    const text = `${fit}epoch ${Math.ceil(done)}/${epochs}, loss ${mean(losses.slice(-50)).toFixed(3)}, ${duration(secondsLeft)} left`;
    this.bar(fractionDone(progress), text);
    if (!process.stderr.isTTY && Number.isInteger(done)) console.error(this.prefix + text);
  };

  bar(fraction: number, text: string): void {
    this.draw(`[${'#'.repeat(Math.round(BAR * fraction)).padEnd(BAR, '.')}] ${text}`);
  }

  clear(): void {
    if (process.stderr.isTTY) writeRawError('\r\x1b[K');
  }

  private draw(text: string): void {
    this.clear();
    if (process.stderr.isTTY) process.stderr.write((this.prefix + text).slice(0, (process.stderr.columns || 80) - 1));
  }
}
