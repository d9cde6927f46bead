import { runPair } from '../../jobs/signal-and-noise.ts';

export interface Step {
  /** The id of the figure that it points at. If that is not on the page, the section stands in. */
  target: string;
  section: string;
  title: string;
  text: string;
  begin?: () => Promise<unknown>;
}

export const STEPS: Step[] = [
  {
    target: 'prices',
    section: 'data',
    title: 'The task',
    text: 'At each close, say which stocks will close higher tomorrow. The model learns from the early days and is judged on the green ones, which it never sees.',
  },
  {
    target: 'snap',
    section: 'tokens',
    title: 'Smooth away the noise',
    text: 'Take ten days of one stock, and swap them for the nearest of a few hundred typical shapes. Drag the window and watch it snap. That shape is a token.',
  },
  {
    target: 'codebook',
    section: 'tokens',
    title: 'A vocabulary of shapes',
    text: 'k-means finds the shapes in the training days. If a shape told us anything about tomorrow, its up rate would stand well away from 50%.',
  },
  {
    target: 'nearest',
    section: 'neighbours',
    title: 'Who moves with whom',
    text: 'From the last 60 days of returns, each stock gets a place among the others. The model is not told about sectors: see whether a stock’s neighbours share its own.',
  },
  {
    target: 'map',
    section: 'neighbours',
    title: 'Neighbours change',
    text: 'Press Play. A stock can keep its neighbours for years, or change them. In the simulated market, MOVR leaves Motors for Chips in 2023.',
  },
  {
    target: 'temperature',
    section: 'neighbours',
    title: 'Borrowing from the neighbours',
    text: "A stock's context is a weighted mean of everyone's tokens. The figure shows how evenly they are spread; the paper uses τ = 1. Lower τ to make the neighbours count.",
  },
  {
    target: 'start',
    section: 'train',
    title: 'Learn',
    text: 'A small Transformer reads tokens and contexts, first along time and then across stocks. The tour has queued it on two simulated markets, for the last step.',
    begin: runPair,
  },
  {
    target: 'sequence',
    section: 'inside',
    title: 'One prediction',
    text: 'This is all that the network knows about one stock on one day. Below it are where it looked, what it expected, and what happened.',
  },
  {
    target: 'equity',
    section: 'backtest',
    title: 'Does it pay?',
    text: 'Trade on the confident calls, and compare with simply holding the market. Then raise the cost, or act one day late, and see what is left.',
  },
  {
    target: 'chance',
    section: 'luck',
    title: 'Is 53% good?',
    text: 'With a planted signal, CRAFT lands clear of what luck gives. On a random walk it does not. On the left, even shuffled calls now and then score 53%. A score means nothing until it stands beside always-up and beside chance.',
  },
];
