import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { parentPort } from 'node:worker_threads';
import { Helper } from '../src/training/helper.ts';

expose(new Helper(), nodeEndpoint(parentPort!));
