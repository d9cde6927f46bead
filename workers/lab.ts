// Every worker of the page runs this one script, so that it is fetched and compiled once. Its name is its role.
import { exposeWithErrorCodes } from '../src/common/expose.ts';
import { Explorer } from '../src/experiment/explore/explorer.ts';
import { Referee } from '../src/notebook/compare/referee.ts';
import { Trainer } from '../src/notebook/workers/trainer.ts';
import { Helper } from '../src/training/helper.ts';

const ROLES = { explorer: Explorer, trainer: Trainer, helper: Helper, referee: Referee };

export type Role = keyof typeof ROLES;

exposeWithErrorCodes(new ROLES[self.name as Role]());
