// Searches for test cases in which each condition of each constraint comes out each way, at its boundary, and decides
// what the test sees. It reads the original model alone, and knows nothing of mutants.
import { addTo } from '../../../../base/structures/groups';
import { quote } from '../../../../base/text/splice';
import type { Constraint, Model, Site } from '../../model/elements';
import { VariationFinder, snapshotOf, type Setting } from './variations';
import { Observer, wantedOf, type Outcome, type Observation } from './observer';
import type { Situation } from '../situations';
import { scriptFor, type ModelResponse } from '../situations/prepared-state';
import type { TestCase } from '../test-case';
import { planOf, keyOfTrial, withVariation, type Trial } from './trial';
import { valuesFor } from './values';
import { spell, type Writer } from '../wording';

/** A trial that shows something, with the expressions whose values show it. */
interface Witness {
  trial: Trial;
  response: ModelResponse;
  pinned: string[];
  /** Less is better: a test should break little and change little. */
  cost: number;
}

interface Result extends Omit<Setting, 'activity'> {
  response: ModelResponse;
  activities: Observer['activities'];
}

/** For each constraint: how many trials, other than the situations as they are, are varied further. */
const MOST_FOLLOWED = 60;
const MOST_VARIATIONS = 4;
const MOST_TRIALS = 20_000;
/** The outcome of a whole constraint: broken, or for a derivation or a body, any defined value. */
const WHOLE = 'whole';

export class ConditionSearch {
  private readonly witnesses = new Map<Site | Constraint, Map<string, Witness>>();
  private readonly sites = new Map<Constraint, Site[]>();
  private readonly finder: VariationFinder;
  private readonly roots: Result[];
  private tried = new Map<Situation, Map<string, Result | undefined>>();
  private trials = 0;

  constructor(
    private readonly model: Model,
    private readonly writer: Writer,
    situations: Situation[],
    unique: ReadonlySet<string>,
  ) {
    this.finder = new VariationFinder(model, writer, unique);
    for (const site of [...model.sites.values()].sort((one, other) => one.node.start - other.node.start))
      addTo(this.sites, site.constraint, site);
    this.roots = situations.flatMap((situation) => this.attempt({ situation, variations: [] }) ?? []);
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
    return [...chosen.values()].map(({ witness: { trial, response }, pinned, title, purpose }) => ({
      title,
      kind: 'condition',
      purpose: [...new Set(purpose)],
      ...scriptFor(trial.situation.prepared, response, pinned),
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

  /** Tries one variation after another, and goes on from the trials in which the constraint did something new. */
  private pursue(constraint: Constraint): void {
    const reaching = this.roots.filter(({ activities }) => activities.has(constraint));
    const isOfState = constraint.kind === 'invariant' || constraint.kind === 'derivation';
    const suited = reaching.filter(({ trial: { situation } }) =>
      isOfState
        ? !situation.next
        : situation.next && Boolean(situation.isPlayed) === (constraint.kind === 'postcondition'),
    );
    const queue = suited.length > 0 ? suited : reaching;
    const patterns = new Set<string>();
    const limit = queue.length + MOST_FOLLOWED;
    this.tried = new Map();
    this.trials = 0;
    for (const result of queue) {
      if (this.trials > MOST_TRIALS || this.aimsOf(constraint).every(({ isBest }) => isBest)) return;
      for (const next of this.neighbours(result, constraint)) {
        const outcomes = this.observationsIn(next, constraint).map(
          ({ site, how }) => `${site.node.start}-${site.node.end} ${how}`,
        );
        // A second object changes no outcome of `isUnique`, and is still the way to one.
        const crowd = Math.min(next.activities.get(constraint)?.reads.size ?? 0, MOST_VARIATIONS);
        const pattern = [crowd, ...new Set(outcomes.sort())].join();
        const isNew = patterns.size < patterns.add(pattern).size;
        if (isNew && queue.length < limit && next.trial.variations.length < MOST_VARIATIONS) queue.push(next);
      }
    }
  }

  private observationsIn({ activities }: Result, constraint: Constraint): Observation[] {
    return [...(activities.get(constraint)?.uses ?? [])].flatMap(
      (used) => activities.get(used)?.observations ?? [],
    );
  }

  private neighbours(result: Result, constraint: Constraint): Result[] {
    const activity = result.activities.get(constraint);
    if (!activity) return [];
    const found = new Set<Result>();
    for (const variation of this.finder.variationsFor({ ...result, activity })) {
      const look: Parameters<typeof valuesFor>[3] = (value) => {
        const next =
          spell(value) === spell(variation.value)
            ? undefined
            : this.attempt(withVariation(result.trial, variation, value), constraint);
        if (next) found.add(next);
        return next && this.observationsIn(next, constraint);
      };
      valuesFor(variation, this.observationsIn(result, constraint), activity.uses, look).forEach(look);
    }
    return [...found];
  }

  /** With a `focus`, it learns of that constraint alone, and of those that it uses. */
  private attempt(trial: Trial, focus?: Constraint): Result | undefined {
    const { prepared } = trial.situation;
    const known = this.tried.get(trial.situation) ?? new Map<string, Result | undefined>();
    this.tried.set(trial.situation, known);
    const key = keyOfTrial(trial);
    if (known.has(key)) return known.get(key);
    this.trials += 1;
    const observer = new Observer(this.model);
    const seen: Partial<Setting> = {};
    const plan = planOf(trial, this.writer, {
      beforeEvent: () => void (seen.before = snapshotOf(prepared)),
      atEnd: (bodyResult) =>
        void Object.assign(seen, bodyResult && { bodyResult, after: snapshotOf(prepared) }),
    });
    const response = prepared.respondTo(plan, observer);
    const uses = focus && (observer.activities.get(focus)?.uses ?? new Set());
    const activities = new Map(
      [...observer.activities].filter(([constraint]) => uses?.has(constraint) ?? true),
    );
    const result = response && seen.before && { ...seen, before: seen.before, trial, response, activities };
    known.set(key, result);
    if (result) this.learn(result);
    return result;
  }

  private learn({ trial, response, activities }: Result): void {
    const isUndefined = trial.variations.some(({ value }) => value === null);
    const cost =
      10 * Math.max(1, response.refused.length + response.broken.length) +
      trial.variations.length +
      (isUndefined ? 5 : 0);
    const consider = (holder: Site | Constraint, how: string, shows: () => string[] | undefined): void => {
      const best = this.witnesses.get(holder) ?? new Map<string, Witness>();
      this.witnesses.set(holder, best);
      const pinned = cost < (best.get(how)?.cost ?? Infinity) ? shows() : undefined;
      if (pinned) best.set(how, { trial, response, pinned, cost });
    };
    for (const [constraint, { observations }] of activities) {
      consider(constraint, WHOLE, () => this.showsWhole(constraint, trial, response));
      const done = new Map<Site, Set<string>>();
      for (const { site, how } of observations) {
        const hows = done.get(site) ?? new Set();
        if (hows.has(how) || !wantedOf(site, this.model).flat().includes(how)) continue;
        done.set(site, hows.add(how));
        consider(site, how, () => this.decides({ site, how }, trial, response));
      }
    }
  }

  private showsWhole(
    constraint: Constraint,
    { situation }: Trial,
    { refused, broken, values, asked }: ModelResponse,
  ): string[] | undefined {
    if (constraint.kind !== 'derivation' && constraint.kind !== 'body')
      return [...refused, ...broken].includes(constraint.name) ? [] : undefined;
    const isCalled = situation.next && this.writer.operationOf(situation.next)?.query === constraint;
    const ending = isCalled ? asked.join() : `.${constraint.name.split('::').at(-1)}`;
    const shown = [...values].find(([expression, value]) => expression.endsWith(ending) && value !== 'null');
    return shown && [shown[0]];
  }

  /** Runs the trial again with the outcome altered. Nothing, if the test would see no difference. */
  private decides(outcome: Outcome, trial: Trial, response: ModelResponse): string[] | undefined {
    // The very same commands, even where making them again would give others.
    const again = (run: (command: string) => void): string[] => (
      response.commands.forEach(run),
      response.asked
    );
    const other = trial.situation.prepared.respondTo(again, new Observer(this.model, outcome));
    const verdict = ({ refused, broken }: ModelResponse): string => `${refused.join()} ${broken.join()}`;
    const changed = [...response.values].flatMap(([expression, value]) =>
      other && other.values.get(expression) !== value ? expression : [],
    );
    if (!other || verdict(other) !== verdict(response)) return [];
    return changed.length > 0 ? changed.slice(0, 2) : undefined;
  }
}
