import { tick } from 'svelte';

/** Scrolls to a section, and moves the focus to its title. */
export async function goTo(id: string): Promise<void> {
  await tick();
  document.getElementById(id)?.scrollIntoView();
  document.getElementById(`${id}-title`)?.focus({ preventScroll: true });
}
