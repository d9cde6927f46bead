import { range } from '../common/arrays.ts';
import { Random } from '../common/random.ts';
import { UNLABELLED } from '../targets/target.ts';
import type { Forecast } from './forecast.ts';

/**
 * The accuracies that a forecast's own calls get when its days are dealt out at random. That removes any skill, but
 * keeps its lean toward one side, and the way in which a day's stocks move together.
 */
export function shuffledAccuracies({ dates, symbols, probabilities, labels }: Forecast, draws: number): number[] {
  const random = new Random(0);
  const stocks = symbols.length;
  return range(0, draws).map(() => {
    let [right, scored] = [0, 0];
    random.shuffled(range(0, dates.length)).forEach((callDay, day) => {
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
