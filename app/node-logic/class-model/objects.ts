import v8 from 'node:v8';
import type { NodeAPI } from 'node-red';
import type { KeptState } from '../../../lib/subjects/classes/kept/format';
import type { LiveModel, LiveOptions } from '../../../lib/subjects/classes/live';
import type { Model } from '../../../lib/subjects/classes/model/elements';
import { InputError } from '../../../lib/base/input/input-error';
import type { NodeParts } from '../shared/define-node';
import { classEngine } from '../shared/engines';
import type { Keeper, Saved } from '../shared/keep';
import { ContextCopy } from '../shared/keep/context-copy';
import type { ClassModelSettings } from './settings';

/** Of the stored form. The live objects take a few times as much. */
const MAX_BYTES = v8.getHeapStatistics().heap_size_limit / 16;
/** Past this many changed entries, a snapshot is saved in their place. */
const MOST_TOUCHED = 20_000;

/** The stored form without its entries, or one entry. An entry of null has been deleted. */
type Piece =
  | { version: number; last: number; setup: string }
  | { last: number }
  | [table: 'objects' | 'links', serial: number, entry: object | null];

export const firstState = (setup: string): { name: string; text: string } => ({
  name: 'first state',
  text: setup,
});

/** A node's objects: those of its first state, or those that it has kept. */
export class Objects {
  live: LiveModel;
  readonly keeper: Keeper<Piece>;
  private readonly copy: ContextCopy;
  /** Undefined until the first change. */
  private stored?: KeptState;
  /** The serial numbers of what has changed since the last save. */
  private readonly touched = new Set<number>();

  /** Throws if the first state is faulty. */
  constructor(
    RED: NodeAPI,
    private readonly parts: NodeParts<ClassModelSettings>,
    private readonly model: Model,
    private readonly maxObjects: number,
  ) {
    this.live = this.start();
    this.copy = new ContextCopy(RED, parts, { key: 'objects', flowKey: 'objects', plural: 'objects' });
    this.keeper = parts.keepState<Piece, Piece>({
      keep: parts.settings.keep,
      plural: 'objects',
      waitsForReset: true,
      restore: (saved) => this.resume(saved),
      snapshot: () => this.snapshot(),
      changes: () => this.changes(),
      closing: () => this.copy.flush(),
    });
    // For a recording.
    Object.assign(parts.node, { latestState: () => this.stored });
  }

  reset(): void {
    this.live = this.start();
    this.stored = undefined;
    this.keeper.reset();
    this.copy.saveSoon(() => undefined);
  }

  private async resume(saved: Saved<Piece, Piece> | undefined): Promise<void> {
    const inContext = await this.copy.load(saved !== undefined);
    const { stored, setup } = saved ? await joined(saved) : { stored: inContext, setup: undefined };
    if (stored === undefined) return;
    this.live = await classEngine().LiveModel.resume(this.model, stored, this.options);
    this.stored = stored as KeptState;
    this.warnOfEdits(setup);
    if (!saved) this.keeper.changed();
  }

  private warnOfEdits(setup: string | undefined): void {
    const { node, settings } = this.parts;
    if (setup !== undefined && setup !== settings.setup)
      node.warn('the node goes on with its kept objects; send msg.reset to use the edited first state');
    const [first, ...others] = this.live.broken;
    const more = others.length > 0 ? `, and ${others.length} more` : '';
    if (first !== undefined)
      node.warn(`the kept objects do not obey the model as it is now: ${first}${more}`);
  }

  private *snapshot(): Generator<Piece> {
    const { stored } = this;
    this.touched.clear();
    if (!stored) return;
    yield { version: stored.version, last: stored.last, setup: this.parts.settings.setup };
    for (const table of ['objects', 'links'] as const)
      for (const serial in stored[table]) yield [table, Number(serial), stored[table][serial] ?? null];
  }

  private *changes(): Generator<Piece> {
    const { objects, links, last } = this.stored as KeptState;
    for (const serial of this.touched) {
      if (!links[serial]) yield ['objects', serial, objects[serial] ?? null];
      if (!objects[serial]) yield ['links', serial, links[serial] ?? null];
    }
    yield { last };
    this.touched.clear();
  }

  private changed(stored: KeptState, serials: number[]): void {
    const isFirst = this.stored === undefined;
    this.stored = stored;
    if (this.keeper.isHeld) return;
    this.copy.saveSoon(() => stored);
    for (const serial of serials) this.touched.add(serial);
    if (!isFirst && this.touched.size < MOST_TOUCHED) return this.keeper.changed();
    this.touched.clear();
    this.keeper.reset();
  }

  private start(): LiveModel {
    return classEngine().LiveModel.start(this.model, firstState(this.parts.settings.setup), this.options);
  }

  private get options(): LiveOptions {
    const { isHeadless, settings } = this.parts;
    return {
      maxObjects: this.maxObjects,
      // A test's result must not depend on the machine.
      maxBytes: isHeadless ? Infinity : MAX_BYTES,
      save: isHeadless && !settings.keep ? undefined : (stored, serials) => this.changed(stored, serials),
    };
  }
}

async function joined({ parts, changes }: Saved<Piece, Piece>): Promise<{ stored?: object; setup?: string }> {
  const tables = { objects: {} as Record<number, object>, links: {} as Record<number, object> };
  let heading: { setup?: string } | undefined;
  for (const pieces of [parts, changes]) {
    for await (const piece of pieces) {
      if (!Array.isArray(piece)) heading = { ...heading, ...piece };
      else if (!Object.hasOwn(tables, piece[0]))
        throw new InputError('the file is not that of a class model');
      else if (piece[2]) tables[piece[0]][piece[1]] = piece[2];
      else Reflect.deleteProperty(tables[piece[0]], piece[1]);
    }
  }
  const { setup, ...rest } = heading ?? {};
  return { stored: heading && { ...rest, ...tables }, setup };
}
