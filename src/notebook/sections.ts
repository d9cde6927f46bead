import { tick, type Component } from 'svelte';
import Audit from './audit/Audit.svelte';
import Backtest from './backtest/Backtest.svelte';
import Compare from './compare/Compare.svelte';
import Data from './data/Data.svelte';
import Device from './device/Device.svelte';
import Inside from './inside/Inside.svelte';
import Luck from './luck/Luck.svelte';
import Neighbours from './neighbours/Neighbours.svelte';
import Next from './next/Next.svelte';
import Reproduce from './reproduce/Reproduce.svelte';
import Sweep from './sweep/Sweep.svelte';
import Tokens from './tokens/Tokens.svelte';
import Train from './train/Train.svelte';

export interface SectionEntry {
  id: string;
  title: string;
  content: Component;
  /** It starts afresh with each market, since what it holds means nothing in another. */
  perMarket?: boolean;
}

export const SECTIONS: SectionEntry[] = [
  { id: 'data', title: 'Data', content: Data },
  { id: 'tokens', title: 'Tokens', content: Tokens, perMarket: true },
  { id: 'neighbours', title: 'Neighbours', content: Neighbours, perMarket: true },
  { id: 'train', title: 'Train', content: Train },
  { id: 'inside', title: 'Inside one prediction', content: Inside },
  { id: 'sweep', title: 'k sensitivity', content: Sweep },
  { id: 'backtest', title: 'Backtest', content: Backtest },
  { id: 'next', title: 'Next day', content: Next, perMarket: true },
  { id: 'luck', title: 'Is 53% good?', content: Luck },
  { id: 'compare', title: 'Compare', content: Compare },
  { id: 'reproduce', title: 'Reproduce', content: Reproduce },
  { id: 'audit', title: 'Look-ahead audit', content: Audit, perMarket: true },
  { id: 'device', title: 'This device', content: Device },
];

export async function goTo(id: string): Promise<void> {
  await tick();
  document.getElementById(id)?.scrollIntoView();
  document.getElementById(`${id}-title`)?.focus({ preventScroll: true });
}
