import { chunks, range } from '../common/arrays.ts';
import { Random } from '../common/random.ts';
import { UNLABELLED } from '../targets/target.ts';
import type { Forecast } from './forecast.ts';
import { blockLength, overlapOf } from './overlap.ts';

/**
 * The accuracies that a forecast's own calls get when its days are dealt out at random. That removes any skill, but
 * keeps its lean toward one side, and the way in which a day's stocks move together. Days whose outcomes overlap are
 * dealt in blocks.
 */
export function shuffledAccuracies(forecast: Forecast, draws: number): number[] {
  const { dates, symbols, probabilities, labels } = forecast;
  const overlap = overlapOf(forecast);
  const blocks = chunks(range(0, dates.length), overlap > 1 ? blockLength(dates.length, overlap) : 1);
  const random = new Random(0);
  const stocks = symbols.length;
  return range(0, draws).map(() => {
    let [right, scored] = [0, 0];
    random
      .shuffled(blocks)
      .flat()
      .forEach((callDay, day) => {
        for (let stock = 0; stock < stocks; stock++) {
          const probability = probabilities[callDay * stocks + stock];
          const label = labels[day * stocks + stock];
          if (Number.isNaN(probability) || label === UNLABELLED) continue;
          scored++;
          if (Number(probability > 0.5) === label) right++;
        }
      });
    return right / scored;
  });
}
