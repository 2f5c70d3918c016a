// Saves and restores a whole engine.
import { InputError, messageOf } from '../../../base/input/input-error';
import { groupBy } from '../../../base/structures/groups';
import type { Dispatcher } from '../runtime/dispatcher';
import type { Deployed } from '../runtime/instance';
import type { Module } from '../syntax/statement-tree';
import { type EngineState, STATE_VERSION, type StatePiece, type StoredStatement } from '../state/format';
import { Reader } from './reader';
import type { Ties } from './ties';
import { Writer } from './writer';

export function* saveState({ statements, time, busy }: Dispatcher, { digests }: Ties): Generator<StatePiece> {
  if (busy) throw new Error('The state cannot be saved from inside a listener');
  const writer = new Writer();
  for (const [index, { info, instances, compiled }] of statements.entries()) {
    if (!compiled) continue;
    const partitions: StoredStatement['partitions'] = [];
    for (const [id, instance] of instances) partitions.push([id, yield* writer.write(instance)]);
    yield { statements: [{ name: info.name, digest: digests[index] as string, partitions }] };
  }
  yield { version: STATE_VERSION, time, shapes: writer.shapes, ...writer.takePiece() };
}

export function checkVersion(state: EngineState): void {
  const { version, time } = { ...state };
  if (version > STATE_VERSION)
    throw new InputError(`the saved state has version ${version}, which needs a later Shakedown`);
  if (version !== STATE_VERSION || !Number.isFinite(time))
    throw new InputError('the saved state is damaged: it has no version or no time');
}

/** A partition reads variables as it opens, and has to be there before its statements are restored. */
const EARLY = ['variable', 'context'];

/** The statements have just been opened. Gives those that found no state of their own. */
export function* restoreState(
  dispatcher: Dispatcher,
  module: Module,
  ties: Ties,
  state: EngineState,
): Generator<void, Deployed[]> {
  try {
    const reader = new Reader();
    yield* reader.makeObjects(state);
    const byDigest = groupBy(state.statements, ({ digest }) => digest);
    const entries = dispatcher.statements.flatMap((deployed, index) => {
      const { kind = '', context } = module.statements[index] ?? {};
      const stored = byDigest.get(ties.digests[index] as string)?.shift();
      deployed.joinsLate = !stored && kind === 'select';
      const turn = context || !EARLY.includes(kind) ? EARLY.length : EARLY.indexOf(kind);
      return deployed.compiled ? [{ deployed, stored, turn }] : [];
    });
    const ordered = entries.toSorted((one, other) => one.turn - other.turn);
    // Variables once more, in case a partition set one as it opened.
    for (const { deployed, stored } of [...ordered, ...ordered.filter(({ turn }) => turn === 0)]) {
      for (const [id, tokens] of stored?.partitions ?? []) {
        const instance = deployed.instances.get(id);
        if (!instance) throw new Error('a partition is missing');
        yield* reader.read(instance, tokens);
      }
    }
    return entries.flatMap(({ deployed, stored }) => (stored ? [] : deployed));
  } catch (error) {
    throw new InputError(`the saved state is damaged: ${messageOf(error)}`);
  }
}
