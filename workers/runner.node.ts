import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { parentPort } from 'node:worker_threads';
import { exposeWithErrorCodes } from '../src/common/expose.ts';
import { Runner } from '../src/cli/grid/runner.ts';

exposeWithErrorCodes(new Runner(), nodeEndpoint(parentPort!));
