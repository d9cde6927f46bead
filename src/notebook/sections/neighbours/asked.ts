import { view } from '../../stores/view.svelte.ts';

/** The settings that embeddings depend on. */
export function embeddingSettings() {
  const { window, rank } = view.settings;
  return { window, rank };
}
