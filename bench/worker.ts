import { expose, wrap } from 'comlink';
import { range } from '../src/common/arrays.ts';
import { Helper } from '../src/training/executors/helper.ts';
import { runCase, type Case } from './cases.ts';

const startHelper = () => wrap<Helper>(new Worker(self.location.href, { type: 'module', name: 'helper' }));

expose(
  self.name === 'helper' ? new Helper() : (asked: Case) => runCase(asked, range(1, asked.threads).map(startHelper)),
);
