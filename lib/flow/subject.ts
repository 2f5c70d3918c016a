import type { TraceEvent } from '../events/event';
import { messageOf, type InputError } from '../input/input-error';
import type { MutantList } from '../mutation/mutant';
import { OrderedComparison } from '../mutation/ordered-comparison';
import type {
  RunObserver,
  Subject,
  SubjectDescription,
  SubjectOutcome,
  SubjectRun,
  TraceComparison,
} from '../mutation/subject';
import { findBrokenCode } from './broken-code';
import { applyMutant, instrumentFlow, listFlowMutants } from './mutants';
import type { NodePack } from './node-pack';
import { FlowPlan, type FlowOptions } from './plan';
import { FlowRun } from './run';
import type { LogEntry } from './runtime/internals';
import { NodeRed } from './runtime/node-red';
import { equipSandboxes } from './runtime/sandbox';

/** Takes over the process: its clock, its randomness and its uncaught errors. Call it in a worker only, and once. */
export async function openFlow(
  { source, options }: SubjectDescription<FlowOptions>,
  pack: NodePack,
): Promise<Subject> {
  const plan = new FlowPlan(source, options, pack);
  const log: { listener?: (entry: LogEntry) => void } = {};
  const nodeRed = await NodeRed.boot({
    home: options.nodeRed,
    // A mutant bypasses a node by making it a junction.
    types: ['junction', ...plan.flow.map(({ type }) => type)],
    onLog: (entry) => log.listener?.(entry),
  });
  const subject = new FlowSubject(plan, nodeRed);
  log.listener = (entry) => subject.current?.logged(entry);
  return subject;
}

class FlowSubject implements Subject {
  /** The run in progress, or else the last one, which ignores whatever still comes. */
  current?: FlowRun;
  private readonly brokenCode: Map<string, InputError>;

  constructor(
    private readonly plan: FlowPlan,
    private readonly nodeRed: NodeRed,
  ) {
    this.brokenCode = findBrokenCode(plan);
    const run = (): FlowRun => this.current as FlowRun;
    for (const mock of plan.mocks) mock.register({ nodeRed, run });
    plan.pack.register(nodeRed.api, {
      hasScenario: () => run().hasScenario(),
      output: (node, data) => run().output(node, data),
      useProbes: () => run().useProbes(),
      probe: (event) => run().probe(event),
      constraint: (failure) => run().constraint(failure),
    });

    nodeRed.hooks.add('onReceive', ({ destination: { node } }) =>
      run().receiving(node, this.brokenCode.get(node._alias ?? node.id)) ? undefined : false,
    );
    nodeRed.hooks.add('preDeliver', (event) => run().delivering(event));
    equipSandboxes(run);
    const { random } = Math;
    Math.random = () => this.current?.random() ?? random();
    nodeRed.api.util.generateId = () => run().nextMessageId();
    process.on('unhandledRejection', (error) => this.current?.uncaught(error));
    process.on('uncaughtException', (error) => this.current?.uncaught(error));
  }

  mutants(): MutantList {
    return listFlowMutants(this.plan.flow, {
      isHarness: ({ type }) => this.plan.pack.harness.has(type),
      isSource: (node) => this.plan.isSource(node),
      jsonataError: (expression) => this.jsonataError(expression),
    });
  }

  run(request: SubjectRun, observer: RunObserver): Promise<SubjectOutcome> {
    const { mutant, coverage = false } = request;
    const flow = mutant ? applyMutant(this.plan.flow, mutant) : this.plan.flow;
    const deployable = this.plan.prepare(instrumentFlow(flow, { coverage }));
    this.current = new FlowRun(this.plan, this.nodeRed, request, observer);
    return this.current.execute(deployable);
  }

  compareWith(expected: Iterable<TraceEvent>): TraceComparison {
    return new OrderedComparison(expected);
  }

  private jsonataError(expression: string): string | undefined {
    try {
      this.nodeRed.api.util.prepareJSONataExpression(expression, null as never);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
}
