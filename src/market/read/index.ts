// Files → unpacked files → text → rows → a table's layout → a panel of values → one Market and a report.
export { LIMITS } from './limits.ts';
export { readMarket, readMarketOrAsk, type Loaded } from './market.ts';
export type { FileOptions, InputFile, ReadOptions } from './options.ts';
export { readPredictions, type PredictionRow, type Predictions } from './predictions.ts';
export type { Choice, Question } from './context.ts';
export { summarise, type Findings, type ReadReport } from './report.ts';
