// Errors name no flags, since the page shows them too. This adds the command line's advice.
import type { Command, Option } from 'commander';
import { isInputError, messageOf, type InputErrorCode } from '../common/errors.ts';
import { printable } from '../common/words.ts';

/** Options whose flag has another name. */
const FLAG_NAMES: Record<string, string> = { costBps: 'cost', testFrom: 'test', testTo: 'test' };

const OPENINGS: Record<InputErrorCode, string> = {
  ambiguous: 'Answer with',
  'bad-setting': 'Change',
  'over-limit': 'Choose less with',
  'bad-input': 'You can use',
  'newer-format': 'You can use',
};

const anyOf = (items: string[]) => new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(new Set(items));

const usageOf = ({ long, argChoices }: Option) => (argChoices ? `${long} ${argChoices.join('|')}` : long!);

/** An error's message on one line, with the flags of this command that would cure it. */
export function explainError(error: unknown, command: Command): string {
  const message = printable(messageOf(error));
  if (!isInputError(error) || !error.options.length) return message;
  const flagFor = (name: string, { options } = command) =>
    options.find((option) => option.attributeName() === (FLAG_NAMES[name] ?? name)) ?? [];
  const opening = OPENINGS[error.code];

  const flags = error.options.flatMap((name) => flagFor(name));
  if (flags.length) {
    const [name] = error.options;
    const namesSetting = error.code === 'bad-setting' && message.startsWith(`${name} must `);
    return namesSetting
      ? flags[0].long + message.slice(name.length)
      : `${message} ${opening} ${anyOf(flags.map(usageOf))}.`;
  }
  if (!['grid', 'report'].includes(command.name())) return message;

  // These commands take their settings and reading options from the experiment file.
  const run = command.parent!.commands.find((each) => each.name() === 'run');
  const fields = error.options.map((name) =>
    [`"${name}"`, ...[flagFor(name, run)].flat().map((flag) => `(${usageOf(flag)})`)].join(' '),
  );
  return `${message} ${opening} ${anyOf(fields)} in the experiment file.`;
}
