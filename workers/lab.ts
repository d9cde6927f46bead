// Every worker of the page runs this one script, so that it is fetched and compiled once. Its name is its role.
import { exposeWithErrorCodes } from '../src/common/expose.ts';
import { Explorer } from '../src/services/explorer.ts';
import { Analyst } from '../src/services/analyst.ts';
import { Trainer } from '../src/services/trainer.ts';
import { Helper } from '../src/training/executors/helper.ts';

const ROLES = { explorer: Explorer, trainer: Trainer, helper: Helper, analyst: Analyst };

export type Role = keyof typeof ROLES;

exposeWithErrorCodes(new ROLES[self.name as Role]());
