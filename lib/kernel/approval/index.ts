// Runs in a worker: reads what was approved with a scenario, and follows the parts that were renamed since.
import path from 'node:path';
import { renamed, type Approval } from '../../base/events/event';
import { scenarioSettings } from '../../base/events/scenario';
import { approvedTraceOf, type ScenarioFile } from '../../base/events/scenario-files';
import { readErrorLines, readTrace } from '../../base/events/trace';
import { alignEvents, byChannel } from '../comparison/alignment';
import { errorKey, type JudgeContext } from '../judge';
import { bothTraces, type BothTraces, type ScenarioRequest } from '../judge/whole-trace';
import { placeOfChannel, type NamedPart } from '../subject';
import { readApprovals, type RecordedNames } from './file';
import { PartFinder } from './names';

export interface ApprovalRequest extends ScenarioRequest {
  scenario: ScenarioFile;
  /** Whether the scenario may run, to find a renamed output by its events. */
  mayRun: boolean;
}

export async function resolveApproval(request: ApprovalRequest, context: JudgeContext): Promise<Approval> {
  const { scenario } = request;
  const { capabilities } = context.subject;
  const finder = new PartFinder(capabilities.names?.() ?? []);
  const traceFile = approvedTraceOf(scenario);
  // A test in YAML means what it says today.
  const records = scenario.test ? new Map<string, never>() : readApprovals(path.dirname(scenario.file));
  const own = records.get(path.basename(scenario.file));
  const names = own ? [own.names] : [...new Set([...records.values()].map((other) => other.names))];
  const approval: Approval = { ...formerInputs(names, finder, !own), outputs: {}, unjudged: [], notes: [] };
  const renamedScenario = { ...scenario, approval };
  const settings = scenarioSettings(renamedScenario, request.settings);
  const approvedWith = own ? [...Object.values(own.names.parts), ...own.names.debug] : [];
  if (capabilities.isElsewhere?.(renamedScenario, settings, approvedWith))
    return { ...approval, isElsewhere: true };
  if (traceFile === undefined) return approval;

  const recorded = new Map(Object.entries(own?.names.parts ?? {}));
  const errorKeys = readErrorLines(traceFile).map(({ channel, error }) =>
    errorKey({ element: finder.find(channel, recorded)?.id ?? channel, message: error }),
  );
  Object.assign(approval, { errorKeys, work: own?.work });
  if (finder.parts.length === 0) return approval;

  const traced = new Map<string, NamedPart | undefined>();
  for (const { channel } of readTrace(traceFile))
    if (!traced.has(channel)) traced.set(channel, finder.find(channel, recorded));
  const wasDebug = (channel: string): boolean | undefined =>
    own?.names.debug.includes(recorded.get(channel) ?? channel);
  if (request.mayRun && [...traced.values()].includes(undefined))
    findByEvents(
      traced,
      await bothTraces({ ...request, scenario: renamedScenario }, context),
      finder,
      wasDebug,
    );

  const outputs = [...traced].map(([channel, part]): [string, string] => [
    channel,
    // Another part may have taken the name of one that is gone.
    part?.channel ?? (finder.isNamed(channel) ? (recorded.get(channel) ?? channel) : channel),
  ]);
  approval.outputs = Object.fromEntries(outputs.filter(([then, now]) => then !== now));
  const removed = [...traced].flatMap(([channel, part]) =>
    !part && wasDebug(channel) ? renamed(approval.outputs, channel) : [],
  );
  const { focus, debug } = settings;
  const isTraced = ({ id, channel }: NamedPart): boolean =>
    !debug || debug.includes(id) || debug.includes(channel);
  const added = addedDebugParts(finder, new Set(traced.values()), own?.names).filter(isTraced);
  // Most of the other outputs do not run in a focus.
  const isAnyJudged = (focus ? [...traced.values()] : finder.parts).some(
    (part) => part?.role === 'output' || (part?.role === 'debug' && isTraced(part) && !added.includes(part)),
  );
  // With no output left to look at, the test would check nothing.
  if (isAnyJudged || removed.length === 0)
    approval.unjudged = [...removed, ...added.map(({ channel }) => channel)];
  approval.notes = [
    ...[...traced].flatMap(([channel, part]) =>
      part && channel !== part.id && channel !== part.name
        ? `"${channel}" is now ${placeOfChannel(capabilities, part.channel)}`
        : [],
    ),
    ...added.map(
      ({ channel }) =>
        `${placeOfChannel(capabilities, channel)} is a new debug node, so it is not checked until --update`,
    ),
  ];
  return approval;
}

/** A scenario with no record of its own borrows its neighbours', for the names that nothing has today. */
function formerInputs(
  records: RecordedNames[],
  finder: PartFinder,
  isBorrowed: boolean,
): Pick<Approval, 'inputs' | 'tabs'> {
  const recorded = new Map(records.flatMap(({ parts, former }) => Object.entries({ ...parts, ...former })));
  if (isBorrowed) for (const name of recorded.keys()) if (finder.isUnique(name)) recorded.delete(name);
  const shared = finder.parts.flatMap(({ name, channel }) => (name && name !== channel ? name : []));
  const inputs = [...new Set([...recorded.keys(), ...shared])].flatMap((name): [string, string][] => {
    const channel = finder.find(name, recorded)?.channel ?? name;
    return channel === name ? [] : [[name, channel]];
  });
  const tabs = records
    .flatMap((names) => Object.entries(names.tabs))
    .filter(([label, id]) => (finder.withId(id)?.channel ?? label) !== label);
  return { inputs: Object.fromEntries(inputs), tabs: Object.fromEntries(tabs) };
}

/** An output that nothing is called any more is the new one that gives just the same events. */
function findByEvents(
  traced: Map<string, NamedPart | undefined>,
  { expected, actual, rules }: BothTraces,
  finder: PartFinder,
  wasDebug: (channel: string) => boolean | undefined,
): void {
  const [due, came] = [byChannel(expected), byChannel(actual)];
  for (const [channel, events] of due) {
    if (traced.get(channel)) continue;
    // A debug node must not pass for a device that was removed. With no record, a topic is the sign of a device.
    const mayBeDebug =
      wasDebug(channel) ?? events.every(({ data }) => !Object.hasOwn(Object(data) as object, 'topic'));
    const claimed = new Set(traced.values());
    const found = finder.parts.find(
      (part) =>
        !claimed.has(part) &&
        (part.role === 'debug' ? mayBeDebug : wasDebug(channel) !== true) &&
        came.get(part.channel)?.length === events.length &&
        alignEvents(
          events,
          came.get(part.channel)?.map((event) => ({ ...event, channel })) ?? [],
          rules,
        ).every(({ same }) => same),
    );
    traced.set(channel, found);
  }
}

/** With no record, a silent debug part is taken for new only if the same messages lead to a part in the trace. */
function addedDebugParts(
  finder: PartFinder,
  traced: Set<NamedPart | undefined>,
  names: RecordedNames | undefined,
): NamedPart[] {
  const known = new Set(names?.debug);
  const recorded = new Map(Object.entries(names?.parts ?? {}));
  for (const [name, id] of recorded) if (known.has(id)) known.add(finder.find(name, recorded)?.id ?? id);
  const isCovered = ({ beside = [] }: NamedPart): boolean =>
    beside.length > 0 && beside.every((ids) => ids.some((id) => traced.has(finder.withId(id))));
  return finder.parts.filter(
    (part) => part.role === 'debug' && !traced.has(part) && (names ? !known.has(part.id) : isCovered(part)),
  );
}
