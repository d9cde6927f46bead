import { lstmOn } from '../recurrent/lstm.ts';
import { SMOOTHERS } from './smoothers.ts';

export const learners = Object.fromEntries(Object.entries(SMOOTHERS).map(([name, prices]) => [name, lstmOn(prices)]));
