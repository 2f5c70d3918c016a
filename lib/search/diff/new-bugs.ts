// The findings of a scan around the edits that only the new version has.
import { bothAtOnce, runsIn, type Both } from '../../kernel/comparison/versions';
import { Search } from '../engine/search';
import { textOf } from '../inputs/text';
import type { ScanScope, Suspicion } from '../scan/check';
import { confirmed, shortened } from '../scan/confirm';
import { Player } from '../scan/player';
import { Scanner } from '../scan/scanner';
import type { Case } from '../scan/suspects';
import type { Aim } from './aim';
import { confirm } from './confirm';
import type { Findings } from './findings';
import type { PairRunner } from './pair-runner';
import { sentenceOf, type Difference } from './result';
import { roughnessOf } from './roughness';
import { asCode } from './sentences';

const LONGEST_MESSAGE = 400;
/** The search for differences says these in its own words. */
const SAID_ALREADY = new Set(['error', 'storm']);

type Bug = Pick<Suspicion, 'kind' | 'element'>;

export class NewBugs {
  constructor(
    private readonly runner: PairRunner,
    private readonly aim: Aim,
    private readonly findings: Findings,
  ) {}

  /** `reached` has the points that other tries came to, which may clear a suspect. */
  async scan(
    reached: Iterable<string>,
    goesOn: (tries: number) => boolean,
    hasTime: () => boolean,
  ): Promise<void> {
    const { runner, aim } = this;
    const { entries } = aim;
    const scopes = await bothAtOnce(async (version): Promise<ScanScope> => ({
      reading: (await runner.pools[version].ask('reading')) ?? { parts: {}, doubts: [], unset: [] },
      settings: runner.settings,
      search: new Search(runner.runners[version], aim.parts, aim.map, { entries }),
    }));
    const scanner = new Scanner(scopes.new);
    await scanner.run(() => goesOn(scanner.tries));
    for (const point of reached) scanner.suspects.points.add(point);
    const cases: Case[] = [];
    for (const [best] of scanner.suspects.standing()) {
      const isOwn = runsIn(runner.versions.parts.get(best.suspicion.element), 'new');
      if (isOwn && hasTime() && !(await this.isOld(best, scopes))) cases.push(best);
    }
    if (cases.length === 0) return;
    // The old version may have the same bug at other values, as when a threshold has moved.
    const before = new Scanner(scopes.old);
    const hasEnded = await before.run(() => hasTime() && before.tries < scanner.tries);
    if (!hasEnded && before.tries < scanner.tries) return;
    const known = before.suspects.standing().flatMap((group) => group.map(({ suspicion }) => suspicion));
    for (const found of cases)
      if (hasTime() && !known.some((other) => this.isTheSame(found.suspicion, other)))
        await this.examine(found, scopes, hasTime);
  }

  /** An edit may have moved it to another part. */
  private isTheSame(one: Bug, other: Bug): boolean {
    return one.kind === other.kind && (one.element === other.element || this.isEdited(other.element));
  }

  /** Also where that cannot be told. */
  private async isOld({ suspicion, run, judge }: Case, { old }: Both<ScanScope>): Promise<boolean> {
    if (old.reading.doubts.some((doubt) => this.isTheSame(suspicion, doubt))) return true;
    const script = run && this.runner.scriptFor('old', run.script);
    if (!script) return false;
    const player = new Player(old);
    const before = await player.play(script, run.rough);
    return (
      !before || ((await judge?.(before, player.play)) ?? []).some(({ kind }) => kind === suspicion.kind)
    );
  }

  private isEdited(element: string): boolean {
    return this.aim.edits.some((edit) => edit.element === element && edit.change !== 'reordered');
  }

  /** It counts if the versions differ on its scenario, or if it says that an edited part can never take effect. */
  private async examine(given: Case, scopes: Both<ScanScope>, hasTime: () => boolean): Promise<void> {
    const { runner, aim, findings } = this;
    const sure = await confirmed(given);
    const short = sure && (await shortened(sure, hasTime));
    const found = short && short !== sure && (await this.isOld(short, scopes)) ? sure : short;
    if (!found) return;
    const { kind, element, message, cure } = found.suspicion;
    const script = found.run && aim.parts.complete(found.run.script);
    const trial = script && (await runner.play(script));
    if (trial) findings.consider(trial);
    const [change] = trial?.changes ?? [];
    const shown =
      script && change && !SAID_ALREADY.has(kind) ? await confirm(runner, script, change.key) : undefined;
    if (!shown && !(kind === 'dead' && this.isEdited(element))) return;
    const place = runner.versions.parts.get(element)?.place ?? 'The flow';
    const sentence = sentenceOf(
      `only the new version has this finding of scan (${kind}): ${asCode(message, LONGEST_MESSAGE)}`,
    );
    const difference: Difference = {
      node: element,
      place,
      kind: 'finding',
      ...sentence,
      cure,
      causes: shown && trial ? aim.causesAt(element, trial).map((edit) => edit.element) : [element],
      needs: shown ? roughnessOf(shown.script) : [],
      witness: shown && runner.witnessOf(shown.script, place, sentence.summary),
    };
    findings.add(`${element} ${kind} ${script ? textOf(script) : message}`, difference);
  }
}
