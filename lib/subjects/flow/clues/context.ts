// What a run stores in flow and global context, and what it looks for there in vain.
import { ANY_NAME, type Clue, type Stored } from '../../../kernel/subject/clues';
import { asked } from '../analysis/conditions/inputs';
import { demand, quoted, type ConditionLog } from '../analysis/conditions/log';
import { snapshot } from '../analysis/conditions/snapshot';
import { pathOf } from '../analysis/inputs/values';
import { contextInCode, contextInSettings, type ContextUse } from '../dependencies/focus/context-use';
import { nodeTypeOf } from '../node-types';
import type { FlowPlan } from '../plan';
import type { ContextListener } from '../runtime/context-stores';

/** A node that makes up keys without end is followed only this far. */
const MOST_KEYS_OF_A_NODE = 24;
const MOST_KEYS_OF_A_CLUE = 3;

const writesOfPlans = new WeakMap<FlowPlan, ContextUse[]>();

function mayWrite(plan: FlowPlan, scope: string, name: string): boolean {
  const writes =
    writesOfPlans.get(plan) ??
    plan.flow
      .flatMap((node) =>
        nodeTypeOf(node).code
          ? [...contextInCode(node, 'func'), ...contextInCode(node, 'initialize')]
          : contextInSettings(node, plan.runsForReal(node)),
      )
      .filter((use) => use.writes);
  writesOfPlans.set(plan, writes);
  return writes.some((use) => {
    const prefix = use.prefix.replace(/^(\$parent\.)+/, '');
    return use.scope === scope && (`${name}.`.startsWith(prefix) || prefix.startsWith(`${name}.`));
  });
}

interface Access {
  /** `global`, or the id of a tab or of a subflow's instance. */
  owner: string;
  name: string;
  /** What was stored last, or whether anything was ever found. */
  value: unknown;
}

const keyOf = ({ owner, name }: Access): string => `${owner} ${name}`;

export class ContextClues implements ContextListener {
  /** By element, and then by the owner and the key as the node gave it. */
  private readonly reads = new Map<string, Map<string, Access>>();
  private readonly writes = new Map<string, Map<string, Access>>();

  /** `busy` gives the element that has the latest message. */
  constructor(private readonly busy: () => string) {}

  read(owner: string, key: string, value: unknown): void {
    const access = this.access(this.reads, owner, key);
    if (access) access.value ||= value !== undefined;
  }

  written(owner: string, key: string, value: unknown): void {
    const access = value === undefined ? undefined : this.access(this.writes, owner, key);
    if (access) access.value = value;
  }

  private access(all: typeof this.reads, owner: string, key: string): Access | undefined {
    const element = this.busy();
    // A node's own context has an owner with a colon.
    if (element === '' || owner.includes(':')) return undefined;
    const own = all.get(element) ?? new Map<string, Access>();
    all.set(element, own);
    const id = `${owner} ${key}`;
    if (!own.has(id) && own.size < MOST_KEYS_OF_A_NODE)
      own.set(id, { owner, name: pathOf(key)[0] ?? '', value: undefined });
    return own.get(id);
  }

  /** A key that nothing in the flow can write is an input. Any other must be stored by an earlier event. */
  reportReads(log: ConditionLog, plan: FlowPlan): void {
    for (const [element, reads] of this.reads) {
      for (const { owner, name, value } of reads.values()) {
        const scope = owner === 'global' ? owner : 'flow';
        if (scope === 'global' && name === 'homeassistant') continue;
        // Names that hold a search's own numbers are one place.
        const place = `${scope}.${name.replace(/\d+/g, '0')}`;
        if (!mayWrite(plan, scope, name)) {
          const channel = scope === 'flow' ? plan.channels.of(element) : undefined;
          asked(log, element, `${scope} key`, name, value === true, place, channel);
          continue;
        }
        const text = `${quoted(`${scope}.${name}`)} was never set`;
        const need = { kind: 'member' as const, missing: [name], path: [ANY_NAME, scope] };
        log.tested(
          log.placeOf(element, place, (key) => demand(element, key, text)),
          value === true,
          () => need,
        );
      }
    }
  }

  /** The clue, with the keys that its value may have been read from. */
  withKeys(clue: Clue): Clue {
    const { need, element } = clue;
    const path =
      need.kind === 'input' ? [] : [...(need.path ?? []), ...(need.kind === 'member' ? need.missing : [])];
    const [first, scope, name] = path;
    if (first !== ANY_NAME) return clue;
    const isNamed = scope === 'flow' || scope === 'global';
    const reads = [...(this.reads.get(element)?.values() ?? [])].filter(
      (read) => !isNamed || read.name === name,
    );
    const keys = [...new Set(reads.map(keyOf))].slice(0, MOST_KEYS_OF_A_CLUE);
    return keys.length > 0 ? { ...clue, keys } : clue;
  }

  stored(): Stored[] {
    return [...this.writes].flatMap(([element, writes]) =>
      [...writes.values()].map((write) => ({
        key: keyOf(write),
        element,
        value: typeof write.value === 'object' ? undefined : snapshot(write.value),
      })),
    );
  }
}
