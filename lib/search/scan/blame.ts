// Whether a symptom is the subject's fault, or that of input which the search made up.
import { isDeepStrictEqual } from 'node:util';
import { valueAt, type Json } from '../../base/input/json';
import { ANY_NAME, type Clue } from '../../kernel/subject/clues';
import type { Access, Evidence } from '../../kernel/subject/evidence';
import { fieldAt, fieldsOf, numberIn, unfolded } from '../inputs/fields';
import { allStepsOf, type Step } from '../inputs/script';
import type { ScanScope } from './check';
import type { Observed } from './observed';

/** `certain`: all its input really occurs. `likely`: it has the form that the subject asks for. */
export type Blame = 'certain' | 'likely';

type RunError = Evidence['errors'][number];

const THROWN = /^(Type|Reference|Range|Syntax|URI)Error\b|^Function tried to send/;
const NEEDS_NO_INPUT =
  /^ReferenceError\b|Assignment to constant|\b(node|flow|global|context|env|Math|JSON)\.\w+ is not a function/;
const GUARD =
  /status|\berr|\brc\b|\.code\b|typeof|isNaN|isFinite|isInteger|isArray|undefined|null|is of type|has key|empty|\.ok\b|success|\$exists|\$type|hasOwn| in |unavailable|unknown|offline/i;

/** Code that calls `node.error`, or throws an error of its own, means to. */
export const isAccident = ({ element, message }: RunError, run: Observed): boolean =>
  run.traitsOf(element).sort !== 'code' || THROWN.test(message);

/** JSONata refuses to calculate or compare with a number that is text. */
export const refusesText = ({ message }: RunError): boolean =>
  /same data type|must evaluate to a number/.test(message);

export const needsNoInput = ({ message }: RunError): boolean => NEEDS_NO_INPUT.test(message);

/** The lines that the hops got their values from. */
export function inputsOf(run: Observed, hops: Set<number>): Step[] {
  const elements = run.elementsOf(hops);
  const causes = new Set([...hops].map((hop) => run.script.steps[run.stepOf(hop)]));
  // A state that is there from the start may set a trigger off too.
  const isUncaused = [...causes].every((step) => step === undefined);
  return allStepsOf(run.script).filter((step) => {
    const { readBy = [], fires = [], kind } = step.kind?.input ?? {};
    const users = isUncaused && kind === 'state' ? [...readBy, ...fires] : readBy;
    return causes.has(step) || users.some((element) => elements.includes(element));
  });
}

/** It is one of a few that its source can give, or the user has seen it. A first scenario only repeats our own guess. */
function occurs({ kind, data }: Step, { search }: ScanScope): boolean {
  if (
    !kind ||
    kind.input.slots?.every(({ values, min, max }) => values ?? (min !== undefined && max !== undefined))
  )
    return true;
  const isGiven = (step: Step): boolean => step.kind === kind && isDeepStrictEqual(step.data, data);
  return (
    !isDeepStrictEqual(data, kind.input.example) &&
    search.parts.catalogue.seeds.some((seed) => allStepsOf(seed).some(isGiven))
  );
}

/** The subject asked text for something that the text holds as JSON, or for what a number has. */
export function misreadText({ need }: Clue, inputs: Step[]): boolean {
  if (need.kind === 'member')
    return typeof need.owner === 'string' && fieldAt(need.owner, need.missing.slice(0, 1)) !== undefined;
  if (need.kind !== 'form') return false;
  // The other way round: Node-RED has made a number of the text that came.
  if (typeof need.actual === 'number' && typeof need.sample === 'string')
    return inputs.some(({ data }) => valueAt(data, ['payload']) === String(need.actual));
  if (typeof need.actual !== 'string' || typeof need.sample === 'string') return false;
  const { actual } = need;
  const held = typeof need.sample === 'number' ? numberIn(actual) : unfolded(actual);
  const wasGiven = ({ data = null, kind }: Step): boolean =>
    kind?.input.kind === 'state' ||
    JSON.stringify(data).includes(typeof held === 'number' ? `:${held}` : actual);
  return typeof held === typeof need.sample && inputs.some(wasGiven);
}

/** What it lacked is nothing that an input could have given. */
function isOwnLack({ need }: Clue, inputs: Step[]): boolean {
  if (need.kind === 'input' || !need.path) return false;
  const [first, scope, name] = need.path;
  if (need.kind !== 'member')
    return (
      first === ANY_NAME &&
      /^(flow|global|node)$/.test(scope ?? '') &&
      need.actual === undefined &&
      need.path.length === 3
    );
  const isFree = inputs.some(({ kind }) => kind && !kind.input.slots);
  if (first === undefined) return !isFree && !/^(payload|req|data)$/.test(need.missing[0] ?? '');
  return (
    first === ANY_NAME &&
    scope !== undefined &&
    /^(flow|global|node)$/.test(scope) &&
    (name === undefined || need.owner === undefined)
  );
}

export const lacksOf = (run: Observed, hops: Set<number>): Clue[] => {
  const elements = run.elementsOf(hops);
  return run.trial.clues.filter(
    ({ element, need }) => need.kind !== 'comparison' && elements.includes(element),
  );
};

/** A payload of another type than the plainest one was made for the sake of some other part. */
const hasUsualType = ({ kind, data }: Step): boolean =>
  [['payload'], ['reply', 'payload']].every(
    (path) => typeof unfolded(valueAt(data, path)) === typeof unfolded(valueAt(kind?.input.example, path)),
  );

/** Whether somebody set it off with a button in the editor. */
export const wasPressed = (run: Observed, hop: number): boolean =>
  run.script.steps[run.stepOf(hop)]?.kind?.input.slots?.length === 0 &&
  (run.traitsOf(run.sourceOf(hop)).sort ?? 'button') === 'button';

/** Nothing, if made-up input may be the cause of what went wrong at the hop. */
export function blameAt(run: Observed, hop: number, scope: ScanScope): Blame | undefined {
  const trail = run.trailOf(hop);
  if (!run.isOrdinary || !run.trial.isWhole || run.hasSort(trail, 'stand-in')) return undefined;
  const inputs = inputsOf(run, trail);
  const guessed = inputs.filter((step) => !occurs(step, scope));
  const lacks = lacksOf(run, trail).filter(({ goal }) => goal.startsWith('has:'));
  // Settings, other files or code that the flow loads may fill the global context.
  const isFromElsewhere = ({ need }: Clue): boolean =>
    need.kind !== 'input' && need.path?.[0] === ANY_NAME && /^(global|env)$/.test(need.path[1] ?? '');
  if (lacks.some(isFromElsewhere) && !unsetBefore(run, hop)) return undefined;
  // A button in the editor is as a rule for trying things out.
  const isDoubtful =
    run.hasSort(trail, 'button') || run.script.scene?.some(({ kind }) => kind?.isConstant && !kind.isKnown);
  if (guessed.length === 0) return isDoubtful ? 'likely' : 'certain';
  if (lacks.some((clue) => misreadText(clue, inputs))) return 'likely';
  return guessed.every(hasUsualType) && lacks.every((clue) => isOwnLack(clue, inputs)) ? 'likely' : undefined;
}

/** Whether what the hop lacked is known, or else its input is too plain to be of a wrong form. */
export function isExplained(run: Observed, hop: number): boolean {
  const trail = run.trailOf(hop);
  const isPlain = ({ kind, data }: Step): boolean =>
    kind?.input.kind === 'state' ||
    (kind?.isEvent !== false &&
      fieldsOf(data ?? null).every(({ path }) => path.length <= 2 && typeof path[1] !== 'number'));
  return (
    lacksOf(run, trail).some(({ goal }) => goal.startsWith('has:')) || inputsOf(run, trail).every(isPlain)
  );
}

/** Whether one of the hop's inputs has text that the search made up, which no sum can use. */
export function hasMadeUpText(run: Observed, hop: number): boolean {
  const isMadeUp = (value: Json): boolean => typeof value === 'string' && numberIn(value) === undefined;
  return inputsOf(run, run.trailOf(hop)).some(
    ({ kind, data = null }) =>
      kind &&
      !kind.isKnown &&
      fieldsOf(data).some(({ path, value }) => isMadeUp(value) && !/^(topic|url)$/.test(path.join())),
  );
}

/** The last read of each key on the way to the hop. */
export function readsBefore(run: Observed, hop: number): Access[] {
  const trail = run.trailOf(hop);
  const reads = run.evidence.accesses.filter((read) => !read.isWrite && trail.has(read.hop));
  return [...new Map(reads.map((read) => [read.key, read])).values()];
}

/** It found nothing, under a key that another part sets. */
export const isEarly = ({ writers = [], element }: Access): boolean =>
  writers.some((writer) => writer !== element);

/** The reads on the way to the hop that the names are made from, as far as the subject's text shows. */
export function readsBehind(run: Observed, hop: number, names: string[]): Access[] {
  const sources = run.elementsOf(run.trailOf(hop)).flatMap((element) => run.traitsOf(element).sources ?? []);
  const behind = new Set(names);
  for (const name of behind)
    for (const [made, from] of sources) if (made === name) for (const each of from) behind.add(each);
  return readsBefore(run, hop).filter(({ label }) => behind.has(label));
}

export const unsetBefore = (run: Observed, hop: number): Access | undefined =>
  readsBefore(run, hop).findLast(isEarly);

/** Whether a test for bad input went another way than on a good day, in one of the elements. */
export const wasNoticed = (run: Observed, calm: Observed, elements: string[]): boolean =>
  run.trial.clues.some(
    ({ goal, element, text }) =>
      elements.includes(element) &&
      !goal.startsWith('has:') &&
      calm.trial.reached.has(goal) &&
      GUARD.test(text),
  );

/** The local time at which it starts, as if that were UTC. */
export const startOf = (run: Observed, { settings }: ScanScope): number =>
  Date.parse(`${String(run.script.settings?.start ?? new Date(settings.start).toISOString()).slice(0, 19)}Z`);

/** At the edge of a day, a week or a month, a symptom of a part that reads the clock may be the clock's doing. */
export function mayBeClock(run: Observed, hop: number, scope: ScanScope): boolean {
  const moment = new Date(startOf(run, scope) + run.hop(hop).time);
  const clocks = run.elementsOf(run.trailOf(hop)).map((element) => run.traitsOf(element).clock);
  // A schedule has no other time of day to compare with.
  const isNight = [0, 23].includes(moment.getUTCHours()) && !clocks.includes('schedule');
  const isEdgeDay = [0, 6].includes(moment.getUTCDay()) || moment.getUTCDate() === 1;
  return clocks.some(
    (clock) => (clock === 'time' && isNight) || (clock === 'date' && (isNight || isEdgeDay)),
  );
}
