import fs from 'node:fs';
import path from 'node:path';
import { InputError, messageOf, placed } from '../../lib/base/input/input-error';
import { editBetween, identitiesOf, namesOf } from '../../lib/spec/rules/identity';
import type { Log } from '../log';
import type { OnChange } from '../settings';
import { ServiceState } from '../state/service-state';
import { Sessions } from '../state/sessions';
import { syncFolderOf, writeDurably } from './files';
import { encodeSnapshot, JOURNAL, readJournal } from './format';

/** Fills a new state with what a folder holds. Gives false if it holds nothing. */
export async function recover(
  state: ServiceState,
  folder: string,
  onChange: OnChange,
  log: Log,
): Promise<boolean> {
  const file = path.join(folder, JOURNAL);
  if (!fs.existsSync(file)) return false;
  const stored = await replay(file, log);
  const differences = new Map(
    stored.sessions.setup.specifications.map(({ name }) => [
      name,
      differenceIn(name, stored.sessions, state.sessions),
    ]),
  );
  const changed = new Map<string, string>();
  for (const { name, events, violations } of stored.sessions.all()) {
    const how = differences.get(name.specification)?.loss;
    if (how !== undefined && (name.session !== undefined || events + violations > 0)) {
      changed.set(name.specification, `the specification "${name.specification}" ${how}`);
    }
  }
  if (changed.size > 0) {
    const what = [...changed.values()].join(', and ');
    if (onChange === 'refuse') {
      const advice =
        'undo that, or give --on-change archive to set the stored state aside and start what has changed afresh';
      throw new InputError(`${what} since this data was stored; ${advice}`, { file: folder });
    }
    const archive = path.join(folder, `archive-${new Date().toISOString().replaceAll(':', '-')}`);
    writeDurably(archive, encodeSnapshot(stored.snapshot()));
    syncFolderOf(archive);
    log(
      'warn',
      'archived',
      `${what}, so what has changed starts afresh; the earlier state is in ${archive}`,
      { archive },
    );
  }
  // A new rule starts now, and not at the last stored change.
  const start = state.sessions.setup.timeField === undefined ? Date.now() - stored.offset : undefined;
  for (const part of stored.snapshot()) {
    if (part.part !== 'session' || differences.get(part.name.specification)?.fits) state.restore(part, start);
  }
  return true;
}

/** Takes the stored changes again under the setup that they were first taken with, whatever today's is. */
async function replay(file: string, log: Log): Promise<ServiceState> {
  const onTorn = (line: number): void => {
    const text = 'warning: the last record was only partly written, and is dropped; all before it are whole';
    log('warn', 'torn-record', placed(text, { file, line }));
  };
  let state: ServiceState | undefined;
  let line = 1;
  for (const entry of readJournal(file, onTorn)) {
    line += 1;
    try {
      if ('setup' in entry) state = new ServiceState(await Sessions.load(entry.setup));
      if (!state) break;
      if ('part' in entry) state.restore(entry);
      else state.apply(entry);
    } catch (error) {
      if ('part' in entry) throw new InputError(`cannot restore this: ${messageOf(error)}`, { file, line });
      // It failed in the same way when it was new, and was not acknowledged. It must not block every start.
      log('error', 'failed-record', `${file}: a stored change failed: ${messageOf(error)}`);
    }
  }
  if (!state) throw new InputError('the setup is missing; restore the file from a backup', { file, line: 2 });
  return state;
}

interface Difference {
  /** Whether the stored sessions can go on, with the rules that are unchanged. */
  fits: boolean;
  /** Why some stored state is of no more use. */
  loss?: string;
}

/** Names and comments may change, and rules may move or be added, with no loss. */
function differenceIn(specification: string, before: Sessions, now: Sessions): Difference {
  if (!now.setup.specifications.some(({ name }) => name === specification))
    return { fits: false, loss: 'has been left out' };
  if (now.setup.timeField !== before.setup.timeField)
    return { fits: false, loss: 'has been given another --time-field' };
  const { removed, fitsSnapshot: fits } = editBetween(
    identitiesOf(before.specificationOf(specification)),
    identitiesOf(now.specificationOf(specification)),
  );
  if (removed.length === 0) return { fits };
  return { fits, loss: fits ? `has changed in ${namesOf(removed)}` : 'has changed' };
}
