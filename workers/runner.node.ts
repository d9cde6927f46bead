import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { parentPort } from 'node:worker_threads';
import { Runner } from '../src/cli/grid/runner.ts';

expose(new Runner(), nodeEndpoint(parentPort!));
