// After a restart an output stays on for good, or a chosen setting is lost.
import { isDeepStrictEqual } from 'node:util';
import { formatDuration } from '../../../base/time/duration';
import { groupBy } from '../../../base/structures/groups';
import type { Access, Effect } from '../../../kernel/subject/evidence';
import { numberIn } from '../../inputs/fields';
import { SECOND, type Script, type Step } from '../../inputs/script';
import type { CheckMaker, Play, Probe, Suspicion } from '../check';
import { isAction, weightiest, type Observed } from '../observed';
import { IN_MEMORY, RESTART, restartingAfter, restartTime, ROUGH } from '../restarts';
import { calmed, MINUTE, othersOf, replacing, settlingTime, withStepAt } from '../steps';
import { eitherSideOf, thresholdsOf } from '../thresholds';
import { beyond, comes, meaningOf, never, shown, switchOf } from '../values';
import { tallyProbes } from './tallies';

/** A restart is unlikely to fall into a shorter wait. */
const SHORTEST_WAIT = 5 * SECOND;
const FEW_SOURCES = 8;
/** Left on, these do harm. */
const HAZARD = /pump|valve|heater|boiler|irrigat|sprinkl|motor|compressor|dosing|siren|burner|kiln|oven/i;
const SETTING =
  /(?<!sun|re|clo)set|target|mode|limit|thresh|enable|away|holiday|vacation|override|manual|auto|schedule|config|armed|wanted|desired|mute|pause|comfort|boost/i;
/** A sum that goes on for long, and that no device can give again. */
const TOTAL = /total|today|daily|kwh|consum|runtime|litres|liters/i;
/** Work that was handed in once. */
const QUEUE = /queue|pending|backlog|job|order|task/i;
const MEASUREMENT =
  /temp|hum|press|power|watt|volt|current|energy|lux|level|soc|price|wind|rain|moist|co2|sensor|state|status|last|prev|count|time|motion|reading|value|data|tele|rssi/i;

/** The part that held the message back longest, or else the last to read its memory. */
function holderOf(run: Observed, { hop }: Effect): string {
  const chain = run.chainOf(hop);
  const waits = chain.slice(1).map((at, index) => run.hop(chain[index] as number).time - run.hop(at).time);
  const longest = Math.max(0, ...waits);
  const reader = run.evidence.accesses.findLast((access) => chain.includes(access.hop))?.hop;
  return run.hop(longest > 0 ? (chain[waits.indexOf(longest) + 1] as number) : (reader ?? chain[1] ?? hop))
    .element;
}

async function judgeOutput(target: string, run: Observed, play: Play): Promise<Suspicion[]> {
  const time = restartTime(run);
  const on = (each: Observed): Effect[] =>
    each.effects.filter((effect) => effect.role === 'command' && effect.target === target);
  const output = on(run).findLast((effect) => effect.time < time);
  const isOther = (effect: Effect): boolean =>
    output !== undefined && effect.time >= time && meaningOf(effect) !== meaningOf(output);
  const calm = output && !on(run).some(isOther) && (await play(calmed(run.script)));
  const ending = calm && on(calm).find(isOther);
  if (!output || !calm || !ending || meaningOf(on(calm).at(-1) as Effect) === meaningOf(output)) return [];
  const element = holderOf(calm, ending);
  const isTimed = calm.hop(calm.rootOf(ending.hop)).time <= output.time;
  const during = isTimed ? `in the ${formatDuration(ending.time - output.time)} before` : 'before';
  return [
    {
      kind: 'restart',
      severity:
        isTimed && switchOf(output) === 'on' && HAZARD.test(`${target} ${output.channel}`)
          ? 'error'
          : 'warning',
      element,
      output,
      message: `${run.placeOf(output.element)} stays at ${shown(output.value)} for good if ${ROUGH} ${during} ${run.placeOf(element)} ends that with ${shown(ending.value)}`,
      cure: 'Send the safe value as the flow starts, or keep the state in a persistent context store.',
      expectation: comes(ending),
      unless: [`at start ${meaningOf(ending)}`],
    },
  ];
}

function* outputProbes(
  base: Observed,
  complete: (script: Script, output: Effect) => Script,
): Generator<Probe> {
  const commands = base.effects.filter(({ role }) => role === 'command');
  for (const [target, effects] of groupBy(commands, (effect) => effect.target)) {
    const [first, second] = effects.slice(-2);
    if (!first || !second || second.time === first.time || meaningOf(first) === meaningOf(second)) continue;
    const step = base.script.steps[base.stepOf(second.hop)];
    const causeTime = base.hop(base.rootOf(second.hop)).time;
    const isTimed = causeTime <= first.time;
    const isLevel = [first, second].every(({ value }) => numberIn(value) !== undefined);
    const isEnding = isTimed
      ? second.time - first.time >= SHORTEST_WAIT &&
        (isLevel || switchOf(first) !== undefined || switchOf(second) === 'off')
      : switchOf(first) === 'on' && switchOf(second) === 'off';
    if (!isEnding) continue;
    const half = ((isTimed ? second.time : causeTime) - first.time) / 2;
    const restarted = withStepAt(
      base.script,
      first.time + (half > SECOND ? half - (half % SECOND) : Math.ceil(half)),
      RESTART,
    );
    // A device sends again, and the second message may do what the first did not.
    const steps = [...restarted.steps, ...(step && !isTimed ? [{ ...step, gap: MINUTE }] : [])];
    const script = complete({ ...restarted, steps }, first);
    const tail = script.tail + second.time - first.time + settlingTime(script) + MINUTE;
    const judge: Probe['judge'] = (run, play) => judgeOutput(target, run, play);
    yield {
      key: `${first.element} ${second.element} ${isTimed}`,
      script: { ...script, tail },
      rough: ROUGH,
      judge,
      canShrink: true,
    };
  }
}

/** A reading comes again by itself, and a choice does not. */
function isChoice(run: Observed, write: Access): boolean {
  const { kind } = run.script.steps[run.stepOf(write.hop)] ?? {};
  const { sort } = run.traitsOf(run.sourceOf(write.hop));
  const isOwnRecord = run.evidence.accesses.some(
    ({ hop, key, isWrite }) => hop === write.hop && key === write.key && !isWrite,
  );
  if (
    !kind ||
    write.value === undefined ||
    run
      .chainOf(write.hop)
      .some((hop) => run.effects.some((effect) => effect.hop === hop && effect.role === 'query'))
  )
    return false;
  if (isOwnRecord && typeof write.value === 'number' && TOTAL.test(write.label)) return true;
  if (Array.isArray(write.value) && QUEUE.test(`${write.label} ${kind.label}`)) return true;
  if (sort === 'subscriber' && /^\d{13}$/.test(shown(write.value)) && !SETTING.test(write.label))
    return false;
  if (sort === 'widget' || sort === 'route' || sort === 'button')
    return !isOwnRecord || SETTING.test(write.label);
  if (kind.input.kind === 'state') return kind.label.startsWith('input_');
  const names = `${write.label.replace(/^\w+\./, '')} ${kind.label}`;
  return sort === 'subscriber' && (SETTING.test(names) || !(isOwnRecord || MEASUREMENT.test(names)));
}

async function judgeSetting({ key, element }: Access, run: Observed, play: Play): Promise<Suspicion[]> {
  const time = restartTime(run);
  const readOf = ({ evidence }: Observed): Access | undefined =>
    evidence.accesses.findLast(
      (each) => each.key === key && each.element === element && !each.isWrite && each.time > time,
    );
  const [read, calm] = [readOf(run), await play(calmed(run.script))];
  const kept = calm && readOf(calm);
  const write = kept && calm.writeBefore(kept);
  if (!read || !calm || !kept || !write || write.time >= time || isDeepStrictEqual(read.value, kept.value))
    return [];
  const [now, before] = [
    run.after(read.hop, run.effects).filter(isAction),
    calm.after(kept.hop, calm.effects).filter(isAction),
  ];
  const [wrong, lacking] = [weightiest(beyond(now, before)), weightiest(beyond(before, now))];
  const output = wrong ?? lacking;
  if (!output) return [];
  const result = wrong ? `gets ${shown(wrong.value)}` : `does not get ${shown(output.value)}`;
  const isOverwritten = (run.writeBefore(read)?.time ?? 0) >= time;
  return [
    {
      kind: 'restart',
      severity: 'warning',
      element: write.element,
      cause: isOverwritten ? 'overwritten settings' : IN_MEMORY,
      output,
      message: `The value that ${run.placeOf(write.element)} keeps in \`${write.label}\` is ${isOverwritten ? 'replaced' : 'lost'} when ${ROUGH}, so ${run.placeOf(output.element)} ${result}`,
      cure: `Keep it in a persistent context store${isOverwritten ? ', and set the first value only if there is none' : ', or in a retained MQTT message'}.`,
      expectation: wrong ? never(wrong) : comes(output),
    },
  ];
}

function* settingProbes(base: Observed): Generator<Probe> {
  for (const read of base.evidence.accesses) {
    const write = !read.isWrite && base.writeBefore(read);
    const cause = base.hop(base.rootOf(read.hop));
    if (!write || write.time >= cause.time || !isChoice(base, write)) continue;
    const choice = base.script.steps[base.stepOf(write.hop)] as Step;
    // The lost value shows only with a reading between it and the one that takes its place.
    const near = thresholdsOf(base, base.after(read.hop, base.evidence.comparisons))
      .filter(({ step }) => step !== choice)
      .flatMap((threshold) => eitherSideOf(base, threshold));
    const [other] = othersOf(choice);
    const scripts = [base.script, ...near, ...(other ? [replacing(base.script, choice, other)] : [])];
    const actions = base.after(read.hop, base.effects).filter(isAction);
    for (const [index, script] of scripts.entries()) {
      yield {
        key: `${read.key} ${read.element} ${shown(write.value)} ${actions.map(({ element }) => element).join()} ${index}`,
        script: restartingAfter(script, write.time),
        rough: ROUGH,
        canShrink: true,
        judge: (run, play) => judgeSetting(read, run, play),
      };
    }
  }
}

export const restart: CheckMaker = ({ search: { parts } }) => {
  /** By target, the sources that have been seen to command it. */
  const commanders = new Map<string, Set<string>>();
  /** A part that acts by itself may set the output right after the restart, so it must run too. */
  const withRescuers = (script: Script, { target, element }: Effect): Script => {
    const rescuers = parts.entries.filter(
      (entry) =>
        entry.startsItself &&
        (entry.reaches.includes(element) ||
          commanders.get(target)?.has(entry.element) ||
          parts.entries.length <= FEW_SOURCES),
    );
    return { ...script, entries: [...new Set([...(script.entries ?? []), ...rescuers])] };
  };
  return {
    points(run) {
      for (const { target, hop } of run.effects)
        commanders.set(target, (commanders.get(target) ?? new Set()).add(run.sourceOf(hop)));
      return run.effects.flatMap((effect) =>
        run.hop(run.rootOf(effect.hop)).cause === 'start' ? `at start ${meaningOf(effect)}` : [],
      );
    },
    *probes(base) {
      yield* outputProbes(base, withRescuers);
      yield* settingProbes(base);
      yield* tallyProbes(base);
    },
  };
};
