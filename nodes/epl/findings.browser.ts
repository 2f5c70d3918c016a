import type { StatementInfo } from '../../lib/epl/engine';
import type { Fault } from '../shared/code-editor.browser';

/** What the runtime says of a query. */
export interface Findings {
  error?: Fault;
  statements?: StatementInfo[];
  inputs?: string[];
  types?: string[];
}

const known = new Map<string, Findings>();

/** Validators cannot wait, so they look up what has been answered. */
export const knownFindings = (query: string): Findings | undefined => known.get(query);

/** With `wait`, the answer is there when this returns. Nothing is called if the runtime cannot be reached. */
export function ask(query: string, heard: (findings: Findings) => void, wait = false): void {
  const findings = known.get(query);
  if (findings) return heard(findings);
  $.ajax({
    url: 'shakedown/epl/check',
    method: 'POST',
    contentType: 'application/json',
    data: JSON.stringify({ query }),
    async: !wait,
    success(answer: Findings) {
      known.set(query, answer);
      heard(answer);
    },
  });
}
