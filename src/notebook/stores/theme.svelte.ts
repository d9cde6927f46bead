import { MediaQuery } from 'svelte/reactivity';

const system = new MediaQuery('prefers-color-scheme: dark');
let chosen = $state<boolean>();

/** Follows the system until it is switched. */
export const theme = {
  get dark() {
    return chosen ?? system.current;
  },
  toggle() {
    chosen = !theme.dark;
  },
};
