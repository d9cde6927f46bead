export const PAPER_MARKETS = { USA: 'S&P 500', CHN: 'CSI 300', JPN: 'Nikkei 225', EUR: 'EURO STOXX 50' };
export type PaperMarket = keyof typeof PAPER_MARKETS;

const ZENODO = 'https://zenodo.org';
const RECORD = 21506172;

/** The page where a person can fetch the files by hand. */
export function recordLink(baseUrl = ZENODO): string {
  return `${baseUrl.replace(/\/$/, '')}/records/${RECORD}`;
}
