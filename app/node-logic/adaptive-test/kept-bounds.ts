import type { NodeAPI } from 'node-red';
import type { TestSet } from '../../../lib/adaptive/adaptive-test';
import type { AdaptiveState } from '../../../lib/adaptive/state';
import type { NodeParts } from '../shared/define-node';
import { lazy } from '../shared/engines';
import type { Keeper, Saved } from '../shared/keep';
import { ContextCopy } from '../shared/keep/context-copy';
import type { LiveTests } from './engine';
import type { AdaptiveSettings } from './settings';

export const adaptiveEngine = lazy<typeof import('./engine')>('./engine', __filename);

/** A node's running tests, with what they had learnt before it started. */
export class KeptBounds {
  tests: LiveTests;
  readonly keeper: Keeper<AdaptiveState>;
  readonly restored: void | Promise<void>;
  private readonly copy: ContextCopy;

  private hasState = false;

  constructor(
    RED: NodeAPI,
    private readonly parts: NodeParts<AdaptiveSettings>,
    private readonly set: TestSet,
  ) {
    this.tests = this.open(undefined);
    this.copy = new ContextCopy(RED, parts, { key: 'adaptive', flowKey: 'adaptive', plural: 'bounds' });
    this.keeper = parts.keepState<AdaptiveState, AdaptiveState>({
      keep: parts.settings.keep,
      plural: 'bounds',
      waitsForReset: true,
      restore: (saved) => this.restore(saved),
      snapshot: () => this.tests.veritas.pieces('all'),
      changes: () => this.tests.veritas.pieces('new'),
      closing: () => this.copy.flush(),
    });
    this.restored = this.keeper.run(() => undefined);
    // For a recording.
    Object.assign(parts.node, { latestState: () => (this.hasState ? this.tests.veritas.save() : undefined) });
  }

  changed(): void {
    this.hasState = true;
    this.keeper.changed();
    if (!this.keeper.isHeld) this.copy.saveSoon(() => this.tests.veritas.save());
  }

  /** After a reset of one test, or of all. */
  replaced(isAll: boolean): void {
    if (isAll || !this.keeper.isHeld) this.keeper.reset();
  }

  private async restore(saved: Saved<AdaptiveState, AdaptiveState> | undefined): Promise<void> {
    const { checkState, joinPieces } = adaptiveEngine();
    const inContext = await this.copy.load(saved !== undefined);
    const state = saved ? await joinPieces(saved.parts, saved.changes) : inContext && checkState(inContext);
    if (!state) return;
    this.tests = this.open(state as AdaptiveState);
    this.hasState = true;
    if (!saved) this.keeper.changed();
  }

  private open(state: AdaptiveState | undefined): LiveTests {
    return new (adaptiveEngine().LiveTests)(this.set, state, (warning) => this.parts.node.warn(warning));
  }
}
