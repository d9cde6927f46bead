import type { Component } from 'svelte';
import Audit from '../sections/audit/Audit.svelte';
import Backtest from '../sections/backtest/Backtest.svelte';
import Compare from '../sections/compare/Compare.svelte';
import Data from '../sections/data/Data.svelte';
import Device from '../sections/device/Device.svelte';
import Formulas from '../sections/formulas/Formulas.svelte';
import Inside from '../sections/inside/Inside.svelte';
import Luck from '../sections/luck/Luck.svelte';
import Neighbours from '../sections/neighbours/Neighbours.svelte';
import Next from '../sections/next/Next.svelte';
import Reproduce from '../sections/reproduce/Reproduce.svelte';
import Sweep from '../sections/sweep/Sweep.svelte';
import Tokens from '../sections/tokens/Tokens.svelte';
import Train from '../sections/train/Train.svelte';

export interface SectionEntry {
  id: string;
  title: string;
  content: Component;
  /** Whether the component is created again whenever another market is opened. */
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
  { id: 'formulas', title: 'Formulas', content: Formulas, perMarket: true },
  { id: 'compare', title: 'Compare', content: Compare },
  { id: 'reproduce', title: 'Reproduce', content: Reproduce },
  { id: 'audit', title: 'Look-ahead audit', content: Audit, perMarket: true },
  { id: 'device', title: 'This device', content: Device },
];
