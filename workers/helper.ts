import { expose } from 'comlink';
import { Helper } from '../src/training/helper.ts';

expose(new Helper());
