import { STEADY_DAYS } from '../../../features/steady.ts';
import { view } from '../../stores/view.svelte.ts';
import { link } from './link.ts';

/** The settings that neighbours depend on. */
export function methodSettings() {
  const { method } = link;
  return method === 'steady' ? { method } : { method, window: view.settings.window, rank: view.settings.rank };
}

/** The days of returns that the chosen method needs. */
export function fewestDays(): number {
  return link.method === 'steady' ? STEADY_DAYS.fewest : view.settings.window;
}

/** Whether an element has come near the screen. Figures that read the whole history wait for that. */
export class Approach {
  seen = $state(false);

  readonly watch = (element: HTMLElement) => {
    const notice = (entries: IntersectionObserverEntry[]) => (this.seen ||= entries.at(-1)!.isIntersecting);
    const observer = new IntersectionObserver(notice, { rootMargin: '400px' });
    observer.observe(element);
    return () => observer.disconnect();
  };
}
