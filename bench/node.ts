import { withThreads } from '../src/cli/threads.ts';
import { runCase, type Case } from './cases.ts';

const asked: Case = JSON.parse(process.argv[2]);
console.log(JSON.stringify(await withThreads(asked.threads, (helpers) => runCase(asked, helpers))));
process.exit(); // Dawn keeps the process alive
