// Nodes that hold a text in another language watch its mutants themselves, and report what they saw.
import type { Json } from '../../../base/input/json';
import type { WatchResult } from '../../../kernel/subject';
import type { Mutant } from '../../../kernel/subject/mutant';
import { splicesOf } from '../model/edits';
import { addTo } from '../../../base/structures/groups';
import type { SelfWatch, WatchReport } from '../runtime/node-pack';

export class SelfWatching {
  /** By node. One in a subflow, or one that is started again, gives several. */
  private readonly reporters = new Map<string, (() => WatchReport)[]>();
  private readonly spoilt = new Set<string>();

  constructor(private readonly mutants: Mutant[]) {}

  begin(nodeId: string, setting: string): SelfWatch | undefined {
    const own = this.mutants.filter(({ element }) => element === nodeId);
    const edits = splicesOf(own, setting);
    if (edits.length === 0) return undefined;
    return {
      edits,
      report: (reporter) => addTo(this.reporters, nodeId, reporter),
      spoil: () => this.spoilt.add(nodeId),
    };
  }

  /** Has the mutants that every report of their node knows. */
  outcome(): WatchReport {
    const watchResults: Record<string, WatchResult> = {};
    const compared: Json[] = [];
    for (const [nodeId, reporters] of this.reporters) {
      const reports = reporters.map((reporter) => reporter());
      compared.push(...new Set(reports.flatMap((report) => report.compared)));
      for (const id of this.spoilt.has(nodeId) ? [] : Object.keys(reports[0]?.watchResults ?? {})) {
        const parts = reports.flatMap((report) => report.watchResults[id] ?? []);
        if (parts.length === reports.length) watchResults[id] = parts.reduce(sumOf);
      }
    }
    return { watchResults, compared };
  }
}

function sumOf(one: WatchResult, other: WatchResult): WatchResult {
  const changed = one.changed + other.changed;
  const distance = Math.min(one.distance ?? Infinity, other.distance ?? Infinity);
  return {
    reached: one.reached + other.reached,
    changed,
    ...(changed === 0 && distance < Infinity && { distance }),
    ...((one.givenUp || other.givenUp) && { givenUp: true }),
  };
}
