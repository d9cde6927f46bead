export { showOnOwnPrices as revisit } from './restore.ts';
export const canRevisit = (saved: { data?: unknown }) => !!saved.data;
