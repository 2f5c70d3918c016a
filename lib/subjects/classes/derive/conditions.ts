// Searches for test cases in which each condition of each constraint comes out each way, at its boundary, and decides
// what the test sees. It reads the original model alone, and knows nothing of mutants.
import { quote } from '../../../base/text/splice';
import type { Constraint, Model, Site } from '../model/elements';
import { KnobFinder, snapshotOf, type Setting } from './knobs';
import { Observer, wantedOf, type Outcome, type WatchResult } from './observer';
import type { Scene } from './scenes';
import { scriptFor, type Take } from './stage';
import type { TestCase } from './test-case';
import { directionOf, keyOfTrial, turned, type Trial } from './trial';
import { valuesFor } from './values';
import { spell, type Writer } from './wording';

/** A trial that shows something, with the expressions whose values show it. */
interface Witness {
  trial: Trial;
  take: Take;
  pinned: string[];
  /** Less is better: a test should break little and change little. */
  cost: number;
}

interface Result extends Omit<Setting, 'activity'> {
  take: Take;
  activities: Observer['activities'];
}

/** For each constraint: how many trials, other than the scenes as they are, have their knobs turned. */
const MOST_FOLLOWED = 60;
const MOST_KNOBS = 4;
const MOST_TRIALS = 20_000;
/** The outcome of a whole constraint: broken, or for a derivation or a body, any defined value. */
const WHOLE = 'whole';

export class ConditionSearch {
  private readonly witnesses = new Map<Site | Constraint, Map<string, Witness>>();
  private readonly sites = new Map<Constraint, Site[]>();
  private readonly finder: KnobFinder;
  private readonly roots: Result[];
  private tried = new Map<Scene, Map<string, Result | undefined>>();
  private trials = 0;

  constructor(
    private readonly model: Model,
    private readonly writer: Writer,
    scenes: Scene[],
    unique: ReadonlySet<string>,
  ) {
    this.finder = new KnobFinder(model, writer, unique);
    for (const site of [...model.sites.values()].sort((one, other) => one.node.start - other.node.start))
      this.sites.set(site.constraint, [...(this.sites.get(site.constraint) ?? []), site]);
    this.roots = scenes.flatMap((scene) => this.attempt({ scene, knobs: [] }) ?? []);
    for (const constraint of model.constraints) this.pursue(constraint);
  }

  cases(): TestCase[] {
    const chosen = new Map<
      Trial,
      { witness: Witness; pinned: Set<string>; title: string; purpose: string[] }
    >();
    for (const constraint of this.model.constraints) {
      for (const { witness, aim } of this.aimsOf(constraint)) {
        if (!witness) continue;
        const entry = chosen.get(witness.trial) ?? {
          witness,
          pinned: new Set(),
          title: `${constraint.name} ${aim}`,
          purpose: [],
        };
        chosen.set(witness.trial, entry);
        entry.purpose.push(`${constraint.name}: ${aim}.`);
        for (const expression of witness.pinned) entry.pinned.add(expression);
      }
    }
    return [...chosen.values()].map(({ witness: { trial, take }, pinned, title, purpose }) => ({
      title,
      kind: 'condition',
      purpose: [...new Set(purpose)],
      ...scriptFor(trial.scene.stage, take, pinned),
    }));
  }

  /** The aims that no trial met, of those on conditions. Many cannot be met, as a size is never below zero. */
  unmet(): string[] {
    return this.model.constraints.flatMap((constraint) =>
      this.aimsOf(constraint).flatMap(({ witness, aim, isMinor }) =>
        witness || isMinor ? [] : `${constraint.name}: ${aim}`,
      ),
    );
  }

  private aimsOf(
    constraint: Constraint,
  ): { aim: string; witness?: Witness; isBest: boolean; isMinor?: boolean }[] {
    const whole = this.witnesses.get(constraint)?.get(WHOLE);
    const isValue = constraint.kind === 'derivation' || constraint.kind === 'body';
    const ofSites = (this.sites.get(constraint) ?? []).flatMap((site) =>
      wantedOf(site, this.model).map((wanted) => {
        const how = wanted.find((each) => this.witnesses.get(site)?.has(each)) ?? (wanted[0] as string);
        const witness = this.witnesses.get(site)?.get(how);
        const isMinor = site.kind === 'connective' || site.kind === 'arithmetic';
        return {
          aim: this.describe({ site, how }),
          witness,
          isBest: witness !== undefined && how === wanted[0],
          isMinor,
        };
      }),
    );
    return [
      ...ofSites,
      { aim: isValue ? 'its value' : 'broken', witness: whole, isBest: whole !== undefined },
    ];
  }

  private describe({ site: { kind, node }, how }: Outcome): string {
    const text = quote(this.model.source.text.slice(node.start, node.end));
    if (kind === 'arithmetic') return `${text} where a little ${how.split(',')[0]} would show`;
    if (kind === 'connective') return `${text} with its sides ${how.replace(',', ' and')}`;
    if (how === 'equal' || how === 'undefined')
      return `${text} with ${how === 'equal' ? 'its sides equal' : 'a side undefined'}`;
    return /above|below/.test(how) ? `${text} with its left side ${how} its right` : `${text} being ${how}`;
  }

  /** Turns one knob after another, and goes on from the trials in which the constraint did something new. */
  private pursue(constraint: Constraint): void {
    const reaching = this.roots.filter(({ activities }) => activities.has(constraint));
    const isOfState = constraint.kind === 'invariant' || constraint.kind === 'derivation';
    const suited = reaching.filter(({ trial: { scene } }) =>
      isOfState
        ? !scene.next
        : scene.next && Boolean(scene.isPlayed) === (constraint.kind === 'postcondition'),
    );
    const queue = suited.length > 0 ? suited : reaching;
    const patterns = new Set<string>();
    const limit = queue.length + MOST_FOLLOWED;
    this.tried = new Map();
    this.trials = 0;
    for (const result of queue) {
      if (this.trials > MOST_TRIALS || this.aimsOf(constraint).every(({ isBest }) => isBest)) return;
      for (const next of this.neighbours(result, constraint)) {
        const outcomes = this.watchResultsIn(next, constraint).map(
          ({ site, how }) => `${site.node.start}-${site.node.end} ${how}`,
        );
        // A second object changes no outcome of `isUnique`, and is still the way to one.
        const crowd = Math.min(next.activities.get(constraint)?.reads.size ?? 0, MOST_KNOBS);
        const pattern = [crowd, ...new Set(outcomes.sort())].join();
        const isNew = patterns.size < patterns.add(pattern).size;
        if (isNew && queue.length < limit && next.trial.knobs.length < MOST_KNOBS) queue.push(next);
      }
    }
  }

  private watchResultsIn({ activities }: Result, constraint: Constraint): WatchResult[] {
    return [...(activities.get(constraint)?.uses ?? [])].flatMap(
      (used) => activities.get(used)?.watchResults ?? [],
    );
  }

  private neighbours(result: Result, constraint: Constraint): Result[] {
    const activity = result.activities.get(constraint);
    if (!activity) return [];
    const found = new Set<Result>();
    for (const knob of this.finder.knobsFor({ ...result, activity })) {
      const look: Parameters<typeof valuesFor>[3] = (value) => {
        const next =
          spell(value) === spell(knob.value)
            ? undefined
            : this.attempt(turned(result.trial, knob, value), constraint);
        if (next) found.add(next);
        return next && this.watchResultsIn(next, constraint);
      };
      valuesFor(knob, this.watchResultsIn(result, constraint), activity.uses, look).forEach(look);
    }
    return [...found];
  }

  /** With a `focus`, it learns of that constraint alone, and of those that it uses. */
  private attempt(trial: Trial, focus?: Constraint): Result | undefined {
    const { stage } = trial.scene;
    const known = this.tried.get(trial.scene) ?? new Map<string, Result | undefined>();
    this.tried.set(trial.scene, known);
    const key = keyOfTrial(trial);
    if (known.has(key)) return known.get(key);
    this.trials += 1;
    const observer = new Observer(this.model);
    const seen: Partial<Setting> = {};
    const direction = directionOf(trial, this.writer, {
      beforeEvent: () => void (seen.before = snapshotOf(stage)),
      atEnd: (performance) =>
        void Object.assign(seen, performance && { performance, after: snapshotOf(stage) }),
    });
    const take = stage.take(direction, observer);
    const uses = focus && (observer.activities.get(focus)?.uses ?? new Set());
    const activities = new Map(
      [...observer.activities].filter(([constraint]) => uses?.has(constraint) ?? true),
    );
    const result = take && seen.before && { ...seen, before: seen.before, trial, take, activities };
    known.set(key, result);
    if (result) this.learn(result);
    return result;
  }

  private learn({ trial, take, activities }: Result): void {
    const isUndefined = trial.knobs.some(({ value }) => value === null);
    const cost =
      10 * Math.max(1, take.refused.length + take.broken.length) + trial.knobs.length + (isUndefined ? 5 : 0);
    const consider = (holder: Site | Constraint, how: string, shows: () => string[] | undefined): void => {
      const best = this.witnesses.get(holder) ?? new Map<string, Witness>();
      this.witnesses.set(holder, best);
      const pinned = cost < (best.get(how)?.cost ?? Infinity) ? shows() : undefined;
      if (pinned) best.set(how, { trial, take, pinned, cost });
    };
    for (const [constraint, { watchResults }] of activities) {
      consider(constraint, WHOLE, () => this.showsWhole(constraint, trial, take));
      const done = new Map<Site, Set<string>>();
      for (const { site, how } of watchResults) {
        const hows = done.get(site) ?? new Set();
        if (hows.has(how) || !wantedOf(site, this.model).flat().includes(how)) continue;
        done.set(site, hows.add(how));
        consider(site, how, () => this.decides({ site, how }, trial, take));
      }
    }
  }

  private showsWhole(
    constraint: Constraint,
    { scene }: Trial,
    { refused, broken, values, asked }: Take,
  ): string[] | undefined {
    if (constraint.kind !== 'derivation' && constraint.kind !== 'body')
      return [...refused, ...broken].includes(constraint.name) ? [] : undefined;
    const isCalled = scene.next && this.writer.operationOf(scene.next)?.query === constraint;
    const ending = isCalled ? asked.join() : `.${constraint.name.split('::').at(-1)}`;
    const shown = [...values].find(([expression, value]) => expression.endsWith(ending) && value !== 'null');
    return shown && [shown[0]];
  }

  /** Runs the trial again with the outcome altered. Nothing, if the test would see no difference. */
  private decides(outcome: Outcome, trial: Trial, take: Take): string[] | undefined {
    // The very same commands, even where making them again would give others.
    const again = (run: (command: string) => void): string[] => (take.commands.forEach(run), take.asked);
    const other = trial.scene.stage.take(again, new Observer(this.model, outcome));
    const verdict = ({ refused, broken }: Take): string => `${refused.join()} ${broken.join()}`;
    const changed = [...take.values].flatMap(([expression, value]) =>
      other && other.values.get(expression) !== value ? expression : [],
    );
    if (!other || verdict(other) !== verdict(take)) return [];
    return changed.length > 0 ? changed.slice(0, 2) : undefined;
  }
}
