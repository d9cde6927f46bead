// Checks of single values, with messages that follow the name of the value.
import * as v from 'valibot';

export function wholeNumber(least: number, most: number) {
  const message = `must be a whole number from ${least} to ${most}`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(least, message), v.maxValue(most, message));
}

export function numberFrom(least: number, most: number) {
  const message = `must be a number from ${least} to ${most}`;
  return v.pipe(v.number(message), v.minValue(least, message), v.maxValue(most, message));
}

export function oneOf<const Choice extends string>(choices: readonly Choice[]) {
  return v.picklist(choices, `must be one of ${choices.join(', ')}`);
}
