import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { isInputError } from '../common/errors.ts';
import { explainError } from './advice.ts';
import { addAuditCommand } from './audit.ts';
import { addCompareCommand } from './compare.ts';
import { addDatasetsCommand } from './datasets.ts';
import { addFormulaCommand } from './formula.ts';
import { addExportCommand } from './export.ts';
import { addGridCommand } from './grid/command.ts';
import { addImportCommand } from './import.ts';
import { addNeighboursCommands } from './neighbours.ts';
import { addNextCommand } from './next.ts';
import { addReportCommand } from './report.ts';
import { addRunCommand } from './run.ts';
import { addScoreCommand } from './score.ts';
import { addServeCommand } from './serve.ts';
import { escapeAllOutput } from './terminal.ts';

const BAD_INPUT = 2;

const program = new Command('craft-lab')
  .description('CRAFT, a method for predicting daily stock moves: from prices to a backtest.')
  .version(version)
  .exitOverride();

addServeCommand(program);
addRunCommand(program);
addCompareCommand(program);
addGridCommand(program);
addReportCommand(program);
addAuditCommand(program);
addScoreCommand(program);
addNeighboursCommands(program);
addFormulaCommand(program);
addNextCommand(program);
addExportCommand(program);
addImportCommand(program);
addDatasetsCommand(program);

let running = program;
program.hook('preAction', (_, command) => void (running = command));

escapeAllOutput();
process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe early, which is no fault.
  if (code === 'EPIPE') process.exit();
  console.error(`error: Could not write to standard output (${message}).`);
  process.exit(BAD_INPUT);
});
// Losing the progress and the warnings is no reason to lose the results.
process.stderr.on('error', () => {});

const args = process.argv.slice(2);
const serves = !args.length || /^--(data|port)\b/.test(args[0]);

try {
  await program.parseAsync(serves ? ['serve', ...args] : args, { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode && BAD_INPUT;
  } else if (isInputError(error)) {
    console.error(`error: ${explainError(error, running)}`);
    process.exitCode = BAD_INPUT;
  } else {
    console.error(error);
    process.exit(1);
  }
}
