import type { ScenarioLine } from '../../../base/events/event';
import { readScenario, scenarioLabel, testHeaderOf } from '../../../base/events/scenario';
import { InputError } from '../../../base/input/input-error';
import { fieldOf, type Json } from '../../../base/input/json';
import { overtimeLines } from '../../../kernel/subject/overtime';
import { announceStep } from '../../../kernel/subject/steps';
import type { Control } from '../mocks/control';
import { statesControl } from '../mocks/families/home-assistant/controls';
import { Home } from '../mocks/families/home-assistant/server/home';
import { CarriedMonitors } from './carried-monitors';
import { checkedContext } from './checked-context';
import { controlFor } from './controls';
import { Faults } from './controls/faults';
import { scriptCounter } from './controls/replies';
import { Replies } from '../mocks/replies';
import { feed } from './inputs';
import { startFlow } from './start';
import type { FlowRun } from '.';
import { Silences } from '../runtime/silences';

/** Takes a run from its start, through its scenario, and on until its open deadlines are decided. */
export async function play(run: FlowRun): Promise<void> {
  const { scenario, settings } = run.job;
  const { until = Infinity } = settings;
  let starting: Promise<void> | undefined;
  const monitors = new CarriedMonitors(run);
  const start = (): Promise<void> => (starting ??= startFlow(run));
  run.shared(Replies).linesFor = scriptCounter(run);
  if (scenario) run.shared(Home).script.source = { scenario, timezone: settings.timezone };
  // A state from before the start is how the flow finds things, and no change.
  run.shared(Home).onReport = (entity, given, isChange) =>
    run.observations.state(entity, given, run.clock.now, isChange && starting !== undefined);

  const playLine = async (line: ScenarioLine): Promise<void> => {
    try {
      run.devices.scenarioSays(line);
      await perform(line, run, start, monitors);
    } catch (error) {
      if (!(error instanceof InputError) || error.place || !scenario) throw error;
      throw new InputError(error.reason, { file: scenarioLabel(scenario), line: line.line, column: 1 });
    }
  };

  run.devices.open();
  let end = 0;
  for (const line of scenario ? readScenario(scenario, settings.timezone) : []) {
    if (line.time > until || run.isOver) break;
    end = line.time;
    if (!run.slice?.ignores(line)) await playLine(line);
    else if (!starting) await start();
  }

  await start();
  if (end > run.clock.now && !run.isOver) await run.clock.advanceTo(end);
  run.shared(Faults).releaseHeld();
  await run.clock.settle();
  if (until !== Infinity) await run.clock.advanceTo(until);
  noteUnanswered(run);
  run.plan.contributed.unknown.finish(run);

  if (run.isOver) return;
  const observer = run.observations.listener() ?? run.observations.observer;
  for (const line of overtimeLines(run.job, observer, run.clock.now, () => monitors.collect())) {
    await playLine(line);
    if (run.isOver) break;
  }
}

function noteUnanswered(run: FlowRun): void {
  const { scenario } = run.job;
  const isNewDebugNode = (id: string): boolean =>
    scenario?.approval?.unjudged.includes(run.plan.channels.of(id)) ?? false;
  for (const id of run.shared(Replies).unanswered()) {
    // The scenario sends in a silenced node's place, so nothing was lost.
    if (run.shared(Silences).has(id) || !run.judges({ id })) continue;
    const node = run.nodes.find((other) => other.id === id);
    const own = node && run.plan.mocks.find(({ types }) => types.includes(node.type))?.unanswered?.(node);
    if (own && node.wires?.flat().every(isNewDebugNode)) continue;
    if (own) run.unchecked.push(`${run.plan.placeOf(id)}: ${own}`);
    else run.warn({ id }, 'a request got no answer; script one with a "reply" line');
  }
}

/** A function node that has been dormant takes messages only after some promises have settled. */
async function readyFor(channel: string, run: FlowRun): Promise<void> {
  const [node] = run.isOver ? [] : run.plan.candidates(channel);
  if (node?.type === 'function' && run.instancesOf(node).length > 0) await run.clock.settle();
}

/** Tests share their `given`, so one may set states for a flow, or a tab, that reads none. */
function controlOf(body: Json, run: FlowRun): Control<FlowRun> {
  const { job, plan } = run;
  const isUnread =
    fieldOf(body, 'states') !== undefined && !plan.mocks.some(({ controls }) => controls?.states);
  if (!isUnread || !job.scenario || !testHeaderOf(job.scenario)) return controlFor(body, plan.mocks);
  run.warnOnce('a test sets states, and no Home Assistant node is there to read them');
  return statesControl;
}

async function perform(
  line: ScenarioLine,
  run: FlowRun,
  start: () => Promise<void>,
  monitors: CarriedMonitors,
): Promise<void> {
  const control = line.control === undefined ? undefined : controlOf(line.control, run);
  // What sets the scene at time 0 does so before the flow starts, so that start-up code finds it.
  if (line.time > 0 || !control?.setsScene) {
    await start();
    if (control) monitors.collect();
  }
  if (line.time > run.clock.now) await run.clock.advanceTo(line.time);
  if (!control && line.channel !== undefined) await readyFor(line.channel, run);
  if (run.isOver) return;
  if (line.step)
    return announceStep(
      line,
      run.observations.listener() ?? run.observations.observer,
      checkedContext(line, run),
    );
  run.inspection?.lineage.begin('input');
  if (control) await control.apply(line, run);
  else if ((line.channel !== undefined || line.data !== undefined) && run.admit(line)) feed(line, run);
  await run.clock.settle();
}
