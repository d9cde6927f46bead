export { showOnOwnPrices as revisit } from './restore.ts';
