// Each template writes the lines of one rule, and returns the name of its main equation.
import { parseField } from './fields';
import { RuleError, type Rule } from './rule';
import { DEVICE } from './selector';
import { literal } from './text';
import type { RuleWriter } from './writer';

type RuleOf<Type> = Rule & { type: Type };

export function writeRule(rule: Rule, out: RuleWriter): string {
  switch (rule.type) {
    case 'range':
      return range(rule, out);
    case 'response':
      return response(rule, out);
    case 'heartbeat':
      return heartbeat(rule, out);
    case 'rate':
      return rate(rule, out);
    case 'order':
      return order(rule, out);
  }
}

/** Each event is judged alone, so devices need no state. */
function range({ event, field = 'payload', min, max }: RuleOf<'range'>, out: RuleWriter): string {
  if (min === undefined && max === undefined) throw new RuleError('a range needs "min", "max" or both');
  if ((min ?? -Infinity) > (max ?? Infinity)) throw new RuleError('"min" is above "max"', ['min']);
  const events = out.select('event', event);
  const bounds = [
    ...(min === undefined ? [] : [{ words: `at least ${min}`, guard: `number(value) >= ${literal(min)}` }]),
    ...(max === undefined ? [] : [{ words: `at most ${max}`, guard: `number(value) <= ${literal(max)}` }]),
  ];
  const main = out.begin(`${events.words} stays ${bounds.map(({ words }) => words).join(' and ')}`);
  const reading = out.names.type(events.words);
  const inRange = out.names.type(reading, 'InRange');
  const value = { variable: 'value', field: parseField(field, ['field']), at: ['field'] };
  const guards = bounds.map(({ guard }) => guard);
  out.declare(reading, events.matcher());
  const per = events.deviceIsText ? 'topic' : events.per;
  out.declare(inRange, events.matcher(value, guards), per === undefined ? undefined : `per ${per}`);
  out.define(main, `${reading} >> ${inRange}*`);
  return main;
}

/**
 * A missed deadline goes on waiting for its event. A new request must end that wait too, and start another,
 * while requests before the deadline only repeat the first.
 */
function response(rule: RuleOf<'response'>, out: RuleWriter): string {
  const [after, expect] = [out.select('after', rule.after), out.select('expect', rule.expect)];
  if (after.matcher() === expect.matcher())
    throw new RuleError('"after" and "expect" are the same events; use a heartbeat', ['expect']);
  const time = out.duration('within', rule.within);
  const main = out.begin(`${expect.words} follows ${after.words} within ${time}`);
  const [request, answer] = [out.declareEvents(after), out.declareEvents(expect)];
  const relevant = out.declareRelevant(main, [request, answer]);
  const outcome = out.use(out.names.type(answer.name, 'OrRetry'), 'retry');
  out.declare(outcome, `${request.use} with retry == true`);
  out.declare(outcome, `${answer.use} with retry == false`);
  const wait = out.reference(out.names.equation(main, 'Wait'));
  if (out.perDevice) {
    const each = out.names.equation(main, 'Each');
    out.define(main, `${relevant} >> (${each} | ${answer.name}(_)*)`);
    out.define(each, `{let ${DEVICE}; ${request.use} (${wait} | ${each})}?`);
  } else out.define(main, `${relevant} >> (${request.use} ${wait} \\/ ${answer.use})*`);
  const due = `((${request.use}* within ${time}) ${outcome}) within ${time}`;
  out.define(wait, `{let retry; ${due} if (retry) ${wait} else empty}`);
  return main;
}

function heartbeat(rule: RuleOf<'heartbeat'>, out: RuleWriter): string {
  const events = out.select('event', rule.event);
  const time = out.duration('every', rule.every);
  const main = out.begin(`${events.words} comes at least every ${time}`);
  const beat = out.declareEvents(events);
  const beats = `(${beat.use} within ${time})*`;
  if (!out.perDevice) {
    if (rule.devices?.length) throw new RuleError('"devices" needs "per", to tell them apart', ['devices']);
    out.define(main, `${beat.name} >> ${beats}`);
    return main;
  }
  const [each, alive] = [out.names.equation(main, 'Each'), out.names.equation(main, 'Alive')];
  const devices = new Set(rule.devices?.map((device) => (events.deviceIsText ? String(device) : device)));
  const expected = [...devices].map((device) => `${alive}<${literal(device)}> | `).join('');
  out.define(main, `${beat.name} >> ${expected ? `(${expected}${each})` : each}`);
  out.define(each, `{let ${DEVICE}; ${beat.use} (${out.reference(alive)} | ${each})}?`);
  out.define(out.reference(alive), beats);
  return main;
}

/** Devices are kept apart by a filter: in a shuffle, an event that its device refused would start a new one. */
function rate(rule: RuleOf<'rate'>, out: RuleWriter): string {
  const events = out.select('event', rule.event);
  const time = out.duration('within', rule.within);
  const main = out.begin(`at most ${rule.max} of ${events.words} in ${time}`);
  const hit = out.declareEvents(events);
  const hitAt = out.names.type(hit.name, 'At');
  const timed = out.use(hitAt, 'time');
  const next = out.use(out.names.type(hit.name, 'WithinRate'), 'times', 'time');
  out.declare(timed, `${hit.use} with time == now()`);
  out.declare(next, `${timed} with length(times) < ${rule.max} || time - first(times) >= ${time}`);
  const recent = out.names.equation(main, 'Recent');
  if (out.perDevice) {
    const each = out.names.equation(main, 'Each');
    out.define(main, `${hit.name} >> ${each}`);
    const split = `${hit.use} >> ${out.reference(recent, '[since]')} : ${each}`;
    out.define(each, `{let ${DEVICE}, since; ${out.use(hitAt, 'since')} (${split})}?`);
  } else out.define(main, `${hit.name} >> ${recent}<[]>`);
  const rest = out.reference(recent, `push(times, time, ${rule.max})`);
  out.define(out.reference(recent, 'times'), `{let time; ${next} ${rest}}?`);
  return main;
}

function order(rule: RuleOf<'order'>, out: RuleWriter): string {
  const [never, before] = [out.select('never', rule.never), out.select('before', rule.before)];
  if (never.matcher() === before.matcher())
    throw new RuleError('"never" and "before" are the same events', ['before']);
  const until = rule.until === undefined ? undefined : out.select('until', rule.until);
  const main = out.begin(`never ${never.words} before ${before.words}`);
  const [guarded, permit] = [out.declareEvents(never), out.declareEvents(before)];
  const end = until && out.declareEvents(until);
  const relevant = out.declareRelevant(main, end ? [permit, guarded, end] : [permit, guarded]);
  const harmless = end && out.names.type(`not ${guarded.name}`);
  if (harmless) out.declare(`${harmless} not`, guarded.name);
  const allowed = out.reference(out.names.equation(main, 'Allowed'));
  if (out.perDevice) {
    const each = out.names.equation(main, 'Each');
    out.define(main, `${relevant} >> ${harmless ? `(${each} | ${harmless}*)` : each}`);
    out.define(each, `{let ${DEVICE}; ${permit.use} (${allowed} | ${each})}?`);
  } else out.define(main, `${relevant} >> (${permit.use} ${allowed}${harmless ? ` \\/ ${harmless}` : ''})*`);
  out.define(
    allowed,
    end
      ? `(${permit.use} ${allowed} \\/ ${end.use} \\/ ${guarded.use} ${allowed})?`
      : `(${permit.use} \\/ ${guarded.use})*`,
  );
  return main;
}
