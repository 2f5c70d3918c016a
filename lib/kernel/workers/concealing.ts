// Wraps a worker's subject, so that no secret gets to a trace, an error or a replay. Rules still see the real values.
import { DEFAULT_SETTINGS, type RunSettings, type Scenario, type TraceEvent } from '../../base/events/event';
import { scenarioSettings } from '../../base/events/scenario';
import type { Json } from '../../base/input/json';
import { describeHidden, type Origins, type Secrets } from '../../base/secrets';
import {
  addsSecrets,
  originsOf,
  secretsOfRun,
  type RunSecrets,
  type TypedSecrets,
} from '../../base/secrets/scenario';
import { memoized } from '../../base/structures/memo';
import type { ComparisonSettings } from '../comparison/field-rules';
import type {
  Capabilities,
  EventDetails,
  Narrowing,
  Reply,
  Run,
  RunError,
  RunObserver,
  Subject,
  WatchedOutcome,
} from '../subject';
import type { Need } from '../subject/clues';
import type { Evidence } from '../subject/evidence';

/** A subject may say which secrets are typed in its text. */
export type OpenedSubject = Subject & { typedSecrets?: TypedSecrets };

type PreparedSecrets = RunSecrets & { origins: Origins };

const MOST_SETTINGS_KEPT = 64;

export class Concealing {
  readonly subject: Subject;
  private readonly typed: TypedSecrets;
  private readonly kept = new WeakMap<Scenario, { key: string; secrets: PreparedSecrets }>();
  private current: PreparedSecrets;
  private scenario?: Scenario;

  constructor(inner: OpenedSubject) {
    this.typed = inner.typedSecrets ?? { found: [] };
    this.current = this.secretsOf(undefined, DEFAULT_SETTINGS);
    const { watch, narrow } = inner.capabilities;
    const capabilities = overriding<Capabilities>(inner.capabilities, {
      watch: watch && ((ids) => this.wrap(watch(ids))),
      narrow: narrow && ((...how) => this.narrowing(narrow(...how))),
    });
    this.subject = overriding<Subject>(inner, {
      capabilities,
      run: this.wrap((run, observer) => inner.run(run, observer)),
      compare: (expected, settings, variant) => {
        const rules: RunSettings & ComparisonSettings = {
          ...settings,
          restate: this.restate,
          mayBeVersion1: variant === undefined && this.scenario?.approval?.work === undefined,
        };
        return inner.compare(restated(expected, this.restate), rules, variant);
      },
    });
  }

  get secrets(): Secrets {
    return this.current.secrets;
  }

  /** Call it before each job, with a scenario that is a new object if its lines have changed. */
  prepare({ scenario, settings: given }: { scenario?: Scenario; settings: RunSettings }): void {
    const key = JSON.stringify([given.env, given.notSecret]);
    const known = scenario && this.kept.get(scenario);
    this.scenario = scenario;
    this.current = known?.key === key ? known.secrets : this.secretsOf(scenario, given);
    if (scenario) this.kept.set(scenario, { key, secrets: this.current });
    this.secrets.origins = this.current.origins;
  }

  private secretsOf(scenario: Scenario | undefined, given: RunSettings): PreparedSecrets {
    const settings = scenario ? scenarioSettings(scenario, given) : given;
    const secrets = addsSecrets(scenario, settings)
      ? secretsOfRun(this.typed, scenario, settings)
      : this.withNoScenario(JSON.stringify({ env: settings.env, notSecret: settings.notSecret }));
    return { ...secrets, origins: originsOf(this.typed, scenario) };
  }

  /** Learning a large subject's secrets takes longer than a short run. */
  private readonly withNoScenario = memoized(
    (settings: string) => secretsOfRun(this.typed, undefined, JSON.parse(settings) as RunSettings),
    MOST_SETTINGS_KEPT,
  );

  /** For an answer or an error that may quote what the rules or the subject saw. */
  readonly text = (text: string): string => this.secrets.concealText(text);

  /** An approved trace may hold a raw secret, or name one of several that are the same here. */
  private readonly restate = (data: Json): Json =>
    this.secrets.conceal(this.secrets.hasAliases ? this.secrets.reveal(data) : data);

  private narrowing(narrowing: Narrowing | undefined): Narrowing | undefined {
    return narrowing && { ...narrowing, run: this.wrap(narrowing.run) };
  }

  private wrap(run: Run<WatchedOutcome>): Run<WatchedOutcome> {
    return async (job, observer) => {
      const { secrets, env, revealed } = this.current;
      const scenario = revealed ? { ...revealed, approval: job.scenario?.approval } : job.scenario;
      secrets.hidden.clear();
      const outcome = await run(
        { ...job, scenario, settings: { ...job.settings, env } },
        new ConcealingObserver(observer, secrets),
      );
      const notes = [...outcome.notes, ...describeHidden(secrets.hidden)];
      return {
        ...outcome,
        notes,
        runaway: outcome.runaway && this.text(outcome.runaway),
        unchecked: outcome.unchecked?.map(this.text),
        warnings: outcome.warnings.map(this.text),
        constraints: outcome.constraints.map((broken) => broken && this.text(broken)),
        faults: outcome.faults?.map((fault) => ({ ...fault, reason: this.text(fault.reason) })),
        compared: outcome.compared?.map((value) => secrets.conceal(value)),
        clues: outcome.clues?.map((clue) => ({
          ...clue,
          text: this.text(clue.text),
          need: secrets.conceal(clue.need as Json) as Need,
          keys: clue.keys?.map(this.text),
        })),
        evidence: outcome.evidence && concealedEvidence(outcome.evidence, secrets),
        stored: outcome.stored?.map(({ key, element, value }) => ({
          key: this.text(key),
          element,
          value: value && secrets.conceal(value),
        })),
      };
    };
  }
}

/** A class of its own, as a run asks it whether to stop at every step. */
class ConcealingObserver implements RunObserver {
  readonly hasSpecification?: boolean;
  readonly traceUse?: RunObserver['traceUse'];
  readonly know?: RunObserver['know'];
  readonly overtime?: RunObserver['overtime'];
  readonly activity?: RunObserver['activity'];

  constructor(
    private readonly inner: RunObserver,
    private readonly secrets: Secrets,
  ) {
    this.hasSpecification = inner.hasSpecification;
    this.traceUse = inner.traceUse;
    this.know = inner.know?.bind(inner);
    this.overtime = inner.overtime?.bind(inner);
    this.activity =
      inner.activity &&
      ((activity) =>
        inner.activity?.({
          ...activity,
          place: secrets.concealText(activity.place),
          data: secrets.conceal(activity.data),
        }));
  }

  get stopped(): boolean {
    return this.inner.stopped;
  }

  output(event: TraceEvent, reply?: Reply): void {
    this.inner.output(
      { ...event, data: this.secrets.conceal(event.data) },
      reply && { ...reply, request: this.secrets.concealText(reply.request) },
    );
  }

  error(error: RunError): void {
    this.inner.error({ ...error, message: this.secrets.concealText(error.message) });
  }

  observe(event: Json, time: number, details?: EventDetails): void {
    this.inner.observe(event, time, details);
  }

  advance(time: number): void {
    this.inner.advance(time);
  }

  progress(place: string): void {
    this.inner.progress(place);
  }
}

/** Only values and texts are changed, as a field of ours named `key` would pass for a secret. */
function concealedEvidence(evidence: Evidence, secrets: Secrets): Evidence {
  const value = <Value extends Json | undefined>(given: Value): Value =>
    given && (secrets.conceal(given) as Value);
  const { effects, accesses, comparisons, errors, joins } = evidence;
  return {
    ...evidence,
    effects: effects.map((each) => ({
      ...each,
      data: value(each.data),
      value: value(each.value),
      target: value(each.target),
    })),
    accesses: accesses.map((each) => ({ ...each, label: value(each.label), value: value(each.value) })),
    comparisons: comparisons.map((each) => ({
      ...each,
      actual: value(each.actual),
      other: value(each.other),
    })),
    errors: errors.map((each) => ({ ...each, message: secrets.concealText(each.message) })),
    joins: joins.map((each) => ({ ...each, left: value(each.left), right: value(each.right) })),
  };
}

function* restated(events: Iterable<TraceEvent>, restate: (data: Json) => Json): Generator<TraceEvent> {
  for (const event of events) yield { ...event, data: restate(event.data) };
}

/** The target with some members replaced. The others stay live, and keep their `this`. */
function overriding<Target extends object>(target: Target, overrides: Partial<Target>): Target {
  const members = new Map<PropertyKey, unknown>(Object.entries(overrides));
  return new Proxy(target, {
    get(_, key): unknown {
      const member: unknown = members.get(key) ?? Reflect.get(target, key);
      if (typeof member === 'function' && !members.has(key)) members.set(key, member.bind(target));
      return members.get(key) ?? member;
    },
  });
}
