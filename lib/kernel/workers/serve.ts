import v8 from 'node:v8';
import vm from 'node:vm';
import { HeldScenarios } from '../../base/events/held-scenarios';
import { scenarioSettings } from '../../base/events/scenario';
import { whileReading } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { loadShapes } from '../../base/secrets';
import { parseSpecification } from '../../spec';
import { resolveApproval } from '../approval';
import type { JudgeContext } from '../judge';
import { NarrowJudge } from '../judge/narrowing';
import { explainFailure } from '../judge/whole-trace';
import { recordSide } from '../replay/side';
import type { SubjectDescription } from '../subject';
import { NO_DESCRIPTIONS } from '../subject/capabilities';
import { Concealing, type OpenedSubject } from './concealing';
import type { Job, MemoryUse, Reply, WorkerSetup } from './protocol';
import { Watchdog } from './watchdog';

export type OpenSubject = (description: SubjectDescription) => Promise<OpenedSubject>;

type Session = JudgeContext & { watchdog: Watchdog; judge: NarrowJudge; concealing: Concealing };

/** Opening may run code of the user's packages, which may never end. */
const OPENING_LIMIT = 60_000;
const realSetImmediate = setImmediate;

/** The child's side of a worker: holds one subject and does one job at a time for the parent. */
export function serve(openSubject: OpenSubject): void {
  let session: Session | undefined;
  const scenarios = new HeldScenarios();

  async function open({ subject, specification, memoryLimitMb }: WorkerSetup): Promise<void> {
    const watchdog = new Watchdog(memoryLimitMb);
    // A week of history takes seconds to read, and is read more than once.
    whileReading(() => watchdog.progress('a line of the scenario'));
    await loadShapes();
    const concealing = new Concealing(await watchdog.guard(OPENING_LIMIT, () => openSubject(subject)));
    const context = {
      progress: watchdog.progress,
      specification: specification && parseSpecification(specification),
      subject: concealing.subject,
    };
    session = { ...context, watchdog, concealing, judge: new NarrowJudge(context) };
  }

  async function perform(job: Job): Promise<unknown> {
    if (job.type === 'open') return open(job.setup);
    const context = session as Session;
    if (job.type === 'ask')
      return context.subject.capabilities[job.question]?.() ?? NO_DESCRIPTIONS[job.question]();
    if (job.type === 'mutants') {
      const list = context.subject.mutants();
      return job.id === undefined ? list : list.mutants.find(({ id }) => id === job.id);
    }
    if (job.type === 'memory') return memoryAfterCollection();
    if (job.type === 'processorTime') {
      const { user, system } = process.cpuUsage();
      return (user + system) / 1000;
    }
    const { concealing } = context;
    job.request.scenario &&= scenarios.hold(job.request.scenario);
    concealing.prepare(job.request);
    if (job.type === 'conceal') {
      const { env = {} } = scenarioSettings(job.request.scenario, job.request.settings);
      const { secrets } = concealing;
      return { lines: job.lines.map((line) => secrets.conceal(line)), env: secrets.concealVariables(env) };
    }
    const result = await context.watchdog.guard<unknown>(job.stallLimit, () => {
      if (job.type === 'record') return recordSide(job.request, context);
      if (job.type === 'approval') return resolveApproval(job.request, context);
      return job.type === 'explain' ? explainFailure(job.request, context) : context.judge.judge(job.request);
    });
    // A rule's violation quotes the events as they were.
    return context.specification ? inViolations(result, concealing.text) : result;
  }

  const conceal = (text: string): string => session?.concealing.text(text) ?? text;
  // What the subject prints may be shown.
  const print = process.stdout.write.bind(process.stdout) as (...args: unknown[]) => boolean;
  process.stdout.write = (chunk: unknown, ...rest: unknown[]) =>
    print(typeof chunk === 'string' ? conceal(chunk) : chunk, ...rest);

  // A job begins only once the last reply has left, as it may never end.
  let turn = Promise.resolve();
  process.on('message', (job: Job) => {
    turn = turn
      .then(() => perform(job))
      .then(
        (result): Reply => ({ result }),
        (error: unknown) => toReply(error, conceal),
      )
      .then((reply) => new Promise((resolve) => process.send?.(reply, () => realSetImmediate(resolve))));
  });
  process.on('disconnect', () => process.exit());
}

function inViolations(result: unknown, conceal: (text: string) => string): unknown {
  return JSON.parse(JSON.stringify(result), (key, value: unknown) =>
    typeof value === 'string' && (key === 'reason' || key === 'text') ? conceal(value) : value,
  );
}

function toReply(error: unknown, conceal: (text: string) => string): Reply {
  if (error instanceof InputError)
    return { inputError: { reason: conceal(error.reason), place: error.place } };
  return { crash: conceal(error instanceof Error ? (error.stack ?? error.message) : String(error)) };
}

function memoryAfterCollection(): MemoryUse {
  v8.setFlagsFromString('--expose-gc');
  const collect = vm.runInNewContext('gc') as () => void;
  // A sandbox is freed by one collection, and what it held by the next.
  for (let pass = 0; pass < 3; pass += 1) collect();
  return { ...process.memoryUsage(), peakRss: process.resourceUsage().maxRSS * 1024 };
}
