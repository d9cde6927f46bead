import type { TableData } from '../../../reporting/table.ts';
import type { ClaimResult } from '../../../services/claims.ts';

export function claimsTable(claims: ClaimResult[]): TableData {
  const names = ['Claim', 'The paper', 'Ours', 'Spread', 'Verdict', 'Rule', 'Differences in set-up'];
  return {
    columns: names.map((name) => ({ name })),
    rows: claims.map(({ title, paper, summary, verdict, rule, differences }) => [
      title,
      paper,
      summary.map(({ label, ours }) => `${label}: ${ours}`).join('; '),
      summary.flatMap(({ label, spread }) => (spread ? `${label}: ${spread}` : [])).join('; '),
      verdict,
      rule,
      differences.join(' '),
    ]),
  };
}
