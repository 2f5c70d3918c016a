// A request or a call gets no answer, or two.
import { objectIn } from '../../../base/input/json';
import type { Evidence } from '../../../kernel/subject/evidence';
import { blameAt, inputsOf } from '../blame';
import type { CheckMaker, Suspicion } from '../check';
import type { Observed } from '../observed';
import { roughLinesOf, roughProbe, withRough } from '../rough';
import { settled, settlingTime } from '../steps';
import { describeStep, shown } from '../values';

type RunError = Evidence['errors'][number];

const ANSWERED_TWICE = /Cannot set headers after/;
/** Node-RED's limit for a call, unless the node sets another. */
const CALL_TIMEOUT = 31_000;

const sortAt = (run: Observed, hop: number): string | undefined => run.traitsOf(run.hop(hop).element).sort;
const isTimeout = ({ element, message }: RunError, run: Observed): boolean =>
  run.traitsOf(element).sort === 'call' && message === 'timeout';

/** The hops at which a route got a request, or a call was made. */
const asksOf = (run: Observed, sort: 'route' | 'call'): number[] =>
  [...run.evidence.hops.keys()].filter(
    (hop) => sortAt(run, hop) === sort && Boolean(run.hop(hop).starts) === (sort === 'route'),
  );

const repliesTo = (run: Observed, hop: number): number =>
  run.after(hop, run.effects).filter(({ role }) => role === 'reply').length;

/** Whether the error is better told as a request with no answer, or with two. */
export const isOfRequest = (error: RunError, run: Observed): boolean =>
  isTimeout(error, run) || ANSWERED_TWICE.test(error.message);

/** The part at which the request's messages ended: one that failed, or else the last to get one. */
function endOf(run: Observed, ask: number): { element: string; hop: number; verb: string } {
  const failure = run.after(ask, run.evidence.errors).findLast((error) => !isTimeout(error, run));
  if (failure) return { ...failure, verb: 'fails' };
  const hops = run.hopsFrom(ask);
  const outputs = new Set(run.effects.map(({ hop }) => hop));
  const hop =
    hops.findLast((at) => !run.hop(at).sends && !outputs.has(at) && sortAt(run, at) !== 'call') ??
    (hops.at(-1) as number);
  if (sortAt(run, hop) !== 'answerer')
    return { element: run.hop(hop).element, hop, verb: 'sends nothing on' };
  return { element: run.hop(hop).element, hop, verb: 'gets a message that has lost `msg.res`' };
}

function requestOf(run: Observed, ask: number): string {
  const parts = Object.entries(objectIn(run.script.steps[run.stepOf(ask)]?.data));
  const given = parts.filter(
    ([name, value]) => name !== 'url' && (name === 'payload' || JSON.stringify(value) !== '{}'),
  );
  const words = given.map(([name, value]) => `the ${name === 'payload' ? 'body' : name} ${shown(value)}`);
  return words.length === 0 ? 'A request' : `A request with ${words.join(' and ')}`;
}

function routeSuspicions(run: Observed, when = ''): Suspicion[] {
  const asks = asksOf(run, 'route');
  const hasAll = run.effects.filter(({ role }) => role === 'reply').length >= asks.length;
  return asks.flatMap((ask): Suspicion | [] => {
    const { element: route, time } = run.hop(ask);
    const hops = run.hopsFrom(ask);
    if (run.hasSort(hops, 'stand-in') || !run.trial.isWhole) return [];
    const about = { kind: 'unanswered' as const, cause: route };
    const twice = run.after(ask, run.evidence.errors).find(({ message }) => ANSWERED_TWICE.test(message));
    if (twice) {
      const fork = run.chainOf(twice.hop).find((hop) => repliesTo(run, hop) > 0) ?? ask;
      const { element } = run.hop(fork);
      const message = `${requestOf(run, ask)} to ${run.placeOf(route)} is answered twice${when}, because ${run.placeOf(element)} sends it on twice`;
      const cure =
        'Let only one message reach an `http response` node. In a switch node, stop after the first match.';
      return {
        ...about,
        severity: 'error',
        element,
        message,
        cure,
        output: run.outputAfter(ask),
        expectation: { type: 'no error' },
      };
    }
    if (
      hasAll ||
      repliesTo(run, ask) > 0 ||
      // Each may wait in a queue for those before it.
      run.length - time < asks.length * settlingTime(run.script) ||
      run.evidence.loop
    )
      return [];
    // It may wait in memory for another event, which then answers it.
    if (
      run
        .after(ask, run.evidence.accesses)
        .some(({ isWrite, value }) => isWrite && /"(_?res|_msgid)"/.test(JSON.stringify(value) ?? ''))
    )
      return [];
    const { element, verb } = endOf(run, ask);
    return {
      ...about,
      severity: verb === 'fails' ? 'warning' : 'error',
      element,
      message: `${requestOf(run, ask)} to ${run.placeOf(route)} gets no answer${when}${when.includes(run.placeOf(element)) ? '' : `, because ${run.placeOf(element)} ${verb}`}`,
      cure:
        verb === 'fails'
          ? 'Wire a Catch node to an `http response` node.'
          : 'Lead every branch to an `http response` node, and keep `msg.res` on the message.',
      expectation: { type: 'answer' },
      needs: verb === 'fails' ? `answered ${route}` : undefined,
    };
  });
}

function callSuspicions(run: Observed, isBlamed: (hop: number) => boolean, when?: string): Suspicion[] {
  return asksOf(run, 'call').flatMap((ask): Suspicion | [] => {
    const caller = run.hop(ask).element;
    const hops = run.hopsFrom(ask);
    const returns = hops.filter(
      (hop) =>
        run.hop(hop).element === caller &&
        run.hop(hop).starts &&
        run.chainOf(hop).find((at) => at !== hop && run.hop(at).element === caller) === ask,
    );
    const timedOut = run.evidence.errors.some((error) => error.hop === ask && isTimeout(error, run));
    const end = endOf(run, ask);
    if (
      run.hasSort(hops, 'stand-in') ||
      !run.trial.isWhole ||
      !(timedOut || returns.length > 1) ||
      !isBlamed(end.hop)
    )
      return [];
    const cause = inputsOf(run, new Set([ask])).at(-1);
    const after = when ?? (cause ? ` when ${describeStep(cause)}` : '');
    const about = { kind: 'unanswered' as const, severity: 'warning' as const };
    if (!timedOut) {
      const message = `${run.placeOf(caller)} gets ${returns.length} answers to one call${after}`;
      return {
        ...about,
        element: caller,
        message,
        cure: 'Let only one message reach the `link out` node that returns.',
        output: run.outputAfter(ask),
      };
    }
    const why = returns.length > 0 ? 'the answer comes too late' : `${run.placeOf(end.element)} ${end.verb}`;
    const message = `${run.placeOf(caller)} gets no answer and times out${after}, because ${why}`;
    const cure = 'Return a message on every branch of the called flow, and keep `msg._linkSource` on it.';
    return {
      ...about,
      element: returns.length > 0 ? caller : end.element,
      message,
      cure,
      expectation: { type: 'no error' },
    };
  });
}

export const unanswered: CheckMaker = (scope) => ({
  points: (run) =>
    asksOf(run, 'route').flatMap((ask) =>
      repliesTo(run, ask) > 0 ? `answered ${run.hop(ask).element}` : [],
    ),

  watch: (run) =>
    run.isOrdinary
      ? [...routeSuspicions(run), ...callSuspicions(run, (hop) => blameAt(run, hop, scope) !== undefined)]
      : [],

  *probes(base) {
    const [calls, routes] = [asksOf(base, 'call'), asksOf(base, 'route')];
    if (calls.length + routes.length === 0) return;
    const patient = (script = base.script): typeof script => ({
      ...script,
      tail: Math.max(1, routes.length) * settled(script).tail + (calls.length > 0 ? CALL_TIMEOUT : 0),
    });
    yield { key: [routes.length > 1, ...base.trial.reached].join(), script: patient() };
    for (const line of roughLinesOf(base, scope)) {
      const found = (run: Observed): Suspicion[] => [
        ...routeSuspicions(run, line.sort === 'missing field' ? '' : ` when ${line.words}`),
        ...(line.sort === 'failure' ? callSuspicions(run, () => true, ` when ${line.words}`) : []),
      ];
      const compare = (run: Observed, calm: Observed): Suspicion[] =>
        found(calm).length > 0 ? [] : found(run);
      yield roughProbe(base, line, patient(withRough(base, line)), (run) => found(run).length > 0, compare);
    }
  },
});
