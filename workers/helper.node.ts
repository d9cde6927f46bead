import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { parentPort } from 'node:worker_threads';
import { exposeWithErrorCodes } from '../src/common/expose.ts';
import { Helper } from '../src/training/executors/helper.ts';

exposeWithErrorCodes(new Helper(), nodeEndpoint(parentPort!));
