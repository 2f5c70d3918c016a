import { setTimeout as pause } from 'node:timers/promises';
import type { NodeAPI } from 'node-red';
import RED from 'node-red';
import { formatScan } from '../lib/report/terminal/scan';
import { keptScan } from '../nodes/sidebar/bugs/kept';
import type { TabState } from '../nodes/sidebar/tab/state';
import { TabProject } from '../nodes/sidebar/tab/tab-project';

const POLL_MS = 250;

/** Presses the sidebar's Find bugs for a tab, so that the editor has the findings too, and prints them. */
export async function showScan(editor: string, tab: string): Promise<void> {
  const route = `${editor}/shakedown/sidebar/tabs/${tab}`;
  const started = await fetch(`${route}/scan`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{}',
  });
  if (!started.ok) {
    const { message } = (await started.json()) as { message: string };
    return console.error(`There is no scan of the greenhouse to show. ${message}`);
  }
  console.error('Looking for bugs in the greenhouse…');
  let state: TabState;
  do {
    await pause(POLL_MS);
    state = (await (await fetch(route)).json()) as TabState;
  } while (state.kind === 'ready' && state.activity);

  const ending = state.kind === 'ready' ? state.ending : { cause: 'deployed' as const };
  const kept = ending ? undefined : keptScan(new TabProject(RED as unknown as NodeAPI, tab));
  if (kept) console.log(`\n${formatScan(kept.scan)}\n`);
  else
    console.error(
      ending?.cause === 'failed' ? `The scan failed: ${ending.message}` : 'The scan was cancelled.',
    );
}
