import { textOf, type Row } from './rows.ts';

/** The headings that give a column its role, best first. Case, accents, punctuation and units are ignored. */
const HEADINGS = {
  date:
    'date tradedate tradingdate tradingday dlycaldt datadate pricedate caldt datetime timestamp day dates datum fecha ' +
    'data dato tarih дата 日期 交易日期 日付 日付け 날짜 일자 dt ts time 时间 t',
  symbol:
    'permno symbol ticker tscode instrument code tic tickersymbol stocksymbol stockcode symbols tickers 股票代码 证券代码 ' +
    '代码 コード 銘柄コード 종목코드 orderbookid stkcd secid ric isin stock security asset symbole simbolo kurzel тикер ' +
    'securitiescode level1 sym name company 股票名称 名称',
  adjustedClose:
    'adjclose adjustedclose closeadj closeadjusted adjcloseprice adjustedcloseprice adjustedclosingprice adjusted ' +
    'adjprcwd adjprcnd adjprice adjustedprice closehfq closeqfq 复权收盘价 后复权收盘价 調整後終値 수정종가',
  close:
    'close closelast closeprice closingprice closing prc dlyprc dlyclose prccd pxlast clsprc 收盘 收盘价 收盤 收盤價 終値 종가 ' +
    'schlusskurs schluss zuletzt cloture dernier cierre ultimo chiusura fechamento slotkoers zamkniecie закрытие ' +
    'last lastprice price kurs cours precio prezzo laatste senaste şimdi цена',
  /** CRSP and Compustat: adjusted = close / factor. */
  divisor: 'cfacpr dlycumfacpr ajexdi',
  /** Tushare: adjusted = close × factor. Qlib's `factor` is absent on purpose, as its closes are adjusted already. */
  multiplier: 'adjfactor 复权因子',
  /** Zero, or a word for it, marks a halt. */
  trading: 'tradestatus tradingstatus tradingstatusflg istrading trdstat 交易状态 status',
  /** One, or a word for it, marks a halt. */
  halted: 'halted ishalted suspended issuspended suspendflag paused ispaused 停牌 是否停牌',
  open:
    'open openprice openprc dlyopen prcod pxopen opnprc 开盘 开盘价 開盤價 始値 시가 eroffn eroffnung erster ouv ' +
    'ouverture apertura abertura otwarcie откр',
  high:
    'high highprice askhi dlyhigh prchd pxhigh hiprc 最高 最高价 最高價 高値 고가 hoch hoog plushaut maximo massimo ' +
    'maxima najwyzszy макс',
  low:
    'low lowprice bidlo dlylow prcld pxlow loprc 最低 最低价 最低價 安値 저가 tief laag plusbas minimo minima ' +
    'najnizszy мин',
  volume: 'volume vol dlyvol cshtrd pxvolume 成交量 出来高 거래량 stuecke stucke volumen wolumen объём',
  vwap: 'vwap',
  amount: 'amount money tradedvalue dlyprcvol 成交额 成交金额 売買代金 거래대금',
  other: 'ret retx return returns dlyret change pctchg turnover dividends bid ask shrout 涨跌幅',
  /** Labels that change within one stock's history. */
  remark:
    'year quarter month week weekday dayofweek dayname series sctysrs currency exchange note notes comment comments event ' +
    'signal source split sharesoutstanding',
  probability: 'probability prob pup probabilityup probup p',
  sector: 'sector gicssector sectorname industry gicsindustry 行业 所属行业 業種 sektor branche secteur',
};

export type Role = keyof typeof HEADINGS;

export const BAR_FIELDS = ['open', 'high', 'low', 'volume', 'vwap', 'amount'] as const;
export type BarField = (typeof BAR_FIELDS)[number];

const ROLES = new Map(
  Object.entries(HEADINGS).flatMap(([role, names]) =>
    names.split(' ').map((name, rank) => [normalise(name), { role: role as Role, rank }] as const),
  ),
);

export function normalise(heading: string): string {
  return heading
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** Units, Alpha Vantage's "4. close", pandas' "Close.1" for a repeat, and the note copied along with Yahoo's table. */
const TRIMMINGS = /[([（].*[)\]）]|[ _](usd|eur)$|^\s*\d\. |\.\d+$|(adjusted )?close price adjusted for.*/gi;

const ADJUSTED = new RegExp(
  '(split|div(idend)?s?|and)*adj(usted|ustment)?|ajust(ad[oa]|ee?)|bereinigt(er)?|angepasst(er)?|rettificat[ao]|' +
    `aangepaste?|skorygowan[aey]|[hq]fq|[前后後]?[复復還还][权權原]|調整(後|済み?)?|调整后?|修正|${normalise('수정')}`,
);
export const UNADJUSTED = /(un|non|not|no)a[dj]|unbereinigt|raw|[不未][复復調调]/;

function lookUp(cell = '') {
  if (cell.length > 120) return;
  // "Close (adjusted)" is matched whole, and "Close (USD)" bare.
  const whole = ROLES.get(normalise(cell));
  if (whole) return whole;
  if (adjustedRole(cell) === 'close') return { role: 'adjustedClose' as const, rank: ROLES.size };
  return ROLES.get(normalise(cell.replace(TRIMMINGS, '')));
}

/** For a heading that says "adjusted" in any language, the role of the rest of it. */
export function adjustedRole(cell: string): Role | 'unknown' | undefined {
  const text = normalise(cell.replace(/close price adjusted for.*/i, ''));
  if (!ADJUSTED.test(text) || UNADJUSTED.test(text)) return;
  return ROLES.get(text.replace(ADJUSTED, ''))?.role ?? 'unknown';
}

export function roleOf(cell: string | undefined): Role | undefined {
  return lookUp(cell)?.role;
}

/** The columns with the best heading for a role: several only if that heading is repeated. */
export function columnsFor(header: Row, role: Role): number[] {
  const ranks = header.map(lookUp).map((found) => (found?.role === role ? found.rank : Infinity));
  const best = ranks.reduce((least, rank) => Math.min(least, rank), Infinity);
  return ranks.flatMap((rank, column) => (rank === best && best < Infinity ? [column] : []));
}

/** A column that the user named, by heading or by number from 1. */
export function columnNamed(header: Row, name: string): number | undefined {
  const exact = header.findIndex((cell) => textOf(cell) === name);
  const column = exact >= 0 ? exact : header.findIndex((cell) => cell && normalise(cell) === normalise(name));
  if (column >= 0) return column;
  return /^[1-9]\d*$/.test(name) && +name <= header.length ? +name - 1 : undefined;
}

const FIELD = String.raw`adj(?:usted)?[ _.]?close|adjusted|close|open|high|low|volume|vwap`;
const JOINED = [
  new RegExp(String.raw`^\('(?<field>${FIELD})', '(?<symbol>.+)'\)$`, 'i'),
  new RegExp(String.raw`^\('(?<symbol>.+)', '(?<field>${FIELD})'\)$`, 'i'),
  new RegExp(String.raw`^(?<field>${FIELD})[ _.](?<symbol>\S+)$`, 'i'),
  new RegExp(String.raw`^(?<symbol>\S+?)[ _.](?<field>${FIELD})$`, 'i'),
];

/** Takes apart a heading such as `Close_AAPL`, `AAPL.Adjusted` or `('Close', 'AAPL')`. */
export function splitHeading(cell: string): { field: string; symbol: string } | undefined {
  const parts = JOINED.map((pattern) => pattern.exec(textOf(cell))?.groups).find(Boolean);
  if (!parts || /^(pre|prev|previous|prior|log|raw|pct)$/i.test(parts.symbol)) return;
  return { field: parts.field, symbol: parts.symbol };
}

/** India's NSE lists a company's bonds and warrants under its symbol too. These series are its shares. */
export function isShareSeries(cell = ''): boolean {
  return /^(eq|be|bz|sm|st|sz)$/.test(normalise(cell));
}

export function marksHalt(cell: string | undefined, role: 'trading' | 'halted'): boolean {
  const flag = role === 'trading' ? /^(0([.,]0+)?|false|no|h|s)$/i : /^(1([.,]0+)?|true|yes|y|是)$/i;
  const text = cell?.trim() ?? '';
  return flag.test(text) || /^(halt|suspen|停牌)/i.test(text);
}
