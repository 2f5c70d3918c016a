import type { NodeAPI } from 'node-red';
import type { RunSettings, TraceEvent } from '../../base/events/event';
import { messageOf, type InputError } from '../../base/input/input-error';
import type { Mutant, MutantList } from '../../kernel/subject/mutant';
import type { TraceComparison } from '../../kernel/comparison/difference';
import { OrderedComparison } from '../../kernel/comparison/ordered';
import type {
  Capabilities,
  NamedPart,
  Narrowing,
  WatchedOutcome,
  Footprint,
  RunObserver,
  Subject,
  SubjectDescription,
  SubjectRun,
} from '../../kernel/subject';
import type { ComparisonSettings, FieldDifference } from '../../kernel/comparison/field-rules';
import type { OpenedSubject } from '../../kernel/workers/concealing';
import { conditionsOnSecretNumbers } from './secrets/hints';
import { MaskedFlow } from './secrets/masked-flow';
import { wasLeftOut } from './secrets/version-1';
import { findBrokenCode } from './plan/broken-code';
import { contextSetup } from './plan/context-setup';
import { loadImports } from './plan/contributed/modules';
import { userDirs } from './plan/contributed/user-dir';
import { FlowClues } from './clues';
import { coverageGoals } from './coverage';
import { drawFlow } from './drawing';
import { FlowInspection } from './inspection';
import { ContextKeys } from './inspection/context-keys';
import { readForScan } from './inspection/reading';
import type { EmbeddedLanguages } from './model/embedded-language';
import { Focuses } from './dependencies/focus';
import { entriesOf } from './dependencies/focus/entries';
import { hintsIn, readWorld, type FlowWorld } from './world';
import { OtherTabs } from './dependencies/other-tabs';
import { partsOf, platformOf } from './dependencies/parts';
import { visibleMessage } from './mocks/mock';
import { applyMutant, instrumentFlow, listFlowMutants, mutantLister, type MutationContext } from './mutants';
import { mapFlow } from './model/flow-map';
import type { NodePack } from './runtime/node-pack';
import type { FlowNode } from './model/flow-node';
import type { FlowOptions } from './model/options';
import { outputNamesOf } from './output-names';
import { FlowPlan } from './plan';
import { namedParts } from './plan/named-parts';
import { isIncidental } from './run/incidental';
import { scopeOf } from './run/scope';
import { play } from './run/player';
import { FlowRun } from './run';
import { fileId, type LogEntry } from './runtime/internals';
import { followsDenial } from './runtime/confined/owner';
import { NodeRed } from './runtime/node-red';
import { equipSandboxes } from './runtime/sandbox';
import { callerOf, LEAVES_TAB } from './model/select-tab';
import { Silences } from './runtime/silences';
import { Slicer, type Slice } from './dependencies/slicer';
import { starterFor } from './starter';
import { FlowWatch } from './watch';
import { overhearEvaluations } from './watch/evaluations';
import type { JsonataNode, ParsedJsonata } from './languages/jsonata/syntax';
import { jsonataTerm } from './languages/jsonata/terms';
import { attempt } from './analysis/terms/term';
import { WatchPlan } from './watch/watch-plan';

/** Takes over the process: its clock, its randomness and its uncaught errors. Call it in a worker only, and once. */
export async function openFlow(
  { source, options }: SubjectDescription<FlowOptions>,
  pack: NodePack,
  languages?: EmbeddedLanguages,
): Promise<OpenedSubject> {
  const masked = new MaskedFlow(source);
  const plan = new FlowPlan(masked.source, options, pack);
  const log: { listener?: (entry: LogEntry) => void } = {};
  const context = contextSetup(plan, options);
  const nodeRed = await NodeRed.boot({
    home: options.nodeRed,
    // A mutant bypasses a node by making it a junction.
    types: ['junction', ...plan.flow.map(({ type }) => type)],
    context,
    modules: await loadImports(plan.imports, userDirs(source, options)),
    onLog: (entry) => log.listener?.(entry),
  });
  await plan.open(nodeRed, () => subject.current as FlowRun);
  const subject: FlowSubject = new FlowSubject(
    plan,
    masked,
    (others) => new FlowPlan(source, { ...options, ...others }, pack),
    nodeRed,
    options.nodeRed,
    () => plan.contributed.platform(platformOf(options, context)),
    context.globals,
    languages,
  );
  log.listener = (entry) => subject.current?.errors.logged(entry);
  return Object.assign(subject, {
    typedSecrets: plan.contributed.withSecrets(masked.typedWith(context.globals())),
  });
}

class FlowSubject implements Subject {
  /** The run in progress, or else the last one, which ignores whatever still comes. */
  current?: FlowRun;
  private readonly brokenCode: Map<string, InputError>;
  /** Node-RED's utilities, for our own use, which no watch overhears. */
  private readonly util: NodeAPI['util'];
  private watchPlan?: WatchPlan;
  private names?: NamedPart[];
  private otherTabs?: OtherTabs;
  private list?: MutantList;
  private slicer?: Slicer;
  private knownFocuses?: Focuses;
  private knownKeys?: ContextKeys;
  private typesIgnoringSettings?: Set<string>;

  constructor(
    private readonly plan: FlowPlan,
    private readonly masked: MaskedFlow,
    private readonly realPlan: (options?: Partial<FlowOptions>) => FlowPlan,
    private readonly nodeRed: NodeRed,
    private readonly nodeRedHome: string,
    private readonly platform: () => string,
    private readonly globals: () => object,
    languages: EmbeddedLanguages | undefined,
  ) {
    this.mutationContext.languages = languages;
    this.brokenCode = findBrokenCode(plan);
    const run = (): FlowRun => this.current as FlowRun;
    for (const mock of plan.mocks) mock.register({ nodeRed, run });
    plan.pack.register(nodeRed.api, {
      hasScenario: () => run().hasScenario(),
      output: (node, data) => run().output(node, data),
      now: () => run().now(),
      useProbes: (monitor) => run().useProbes(monitor),
      probe: (event, monitor) => run().probe(event, monitor),
      watchLines: (watcher) => run().watchLines(watcher),
      constraint: (failure) => run().constraint(failure),
      kept: () => run().kept(),
      watching: (node, setting) => run().watching(node, setting),
    });

    const exits = new Map(plan.flow.filter((node) => node[LEAVES_TAB]).map((node) => [node.id, node]));
    nodeRed.hooks.add('onReceive', ({ msg, destination: { node } }) => {
      if (!run().receiving(node, msg, this.brokenCode.get(fileId(node)))) return false;
      const returns = exits.get(node.id)?.mode === 'return';
      if (!exits.has(node.id) || (returns && callerOf(msg) !== undefined)) return undefined;
      run().output(node, visibleMessage(msg));
      // The scenario stands for the caller, and the node would warn that there is none.
      return returns ? false : undefined;
    });
    nodeRed.hooks.add('onSend', (events) => run().shared(Silences).allows(events) && run().sending(events));
    nodeRed.hooks.add('preDeliver', (event) => run().delivering(event));
    nodeRed.hooks.add('onComplete', ({ node, error }) => run().watch?.failed(node.node, error));
    this.util = overhearEvaluations(nodeRed.api.util, () => this.current);
    nodeRed.stores.overhear(() => this.current?.inspection ?? this.current?.clues?.context);
    equipSandboxes(run);
    const { random } = Math;
    Math.random = () => this.current?.random() ?? random();
    nodeRed.api.util.generateId = () => run().nextMessageId();
    const uncaught = (error: unknown): unknown =>
      followsDenial(error) || this.current?.errors.uncaught(error);
    process.on('unhandledRejection', uncaught).on('uncaughtException', uncaught);
  }

  private readonly mutationContext: MutationContext = {
    isHarness: (node) => this.plan.isHarness(node),
    isSource: (node) => this.plan.isSource(node),
    ignoresSettings: ({ id, type }) =>
      !this.plan.contributed.unknown.real.has(id) &&
      (this.typesIgnoringSettings ??= new Set([
        ...this.plan.undecidedTypes,
        ...this.plan.mocks.flatMap((mock) => (mock.ignoresSettings ? mock.types : [])),
      ])).has(type),
    jsonataError: (expression) => this.jsonataError(expression),
  };

  readonly capabilities: Capabilities = {
    placeOfChannel: (channel) => this.placeOfChannel(channel),
    watch: (ids) => (request, observer) => this.run(request, observer, { ids }),
    isElsewhere: (...about) =>
      this.plan.options.tab !== undefined &&
      (this.otherTabs ??= new OtherTabs(this.plan, this.realPlan({ tab: undefined }))).own(...about),
    narrow: (...how) => this.narrow(...how),
    coverageGoals: () => coverageGoals(this.plan, this.mutationContext),
    starter: () => starterFor(this.plan, this.world()),
    names: () => (this.names ??= namedParts(this.plan)),
    outputNames: () => outputNamesOf(this.plan),
    entries: () => entriesOf(this.plan, this.focuses()),
    hints: () => hintsIn(this.world().world),
    world: () => this.world().world,
    reading: () =>
      readForScan(this.plan, this.mutationContext, this.contextKeys(), new Set(Object.keys(this.globals()))),
    drawing: () => drawFlow(this.plan, this.mutationContext, this.nodeRedHome),
    portableOptions: () => this.plan.contributed.portableOptions(),
    dependencies: () =>
      this.plan.runsUserCode
        ? undefined
        : { platform: this.platform(), parts: this.masked.withSecrets(partsOf(this.plan), this.plan.flow) },
  };

  mutants(): MutantList {
    if (this.list) return this.list;
    const { live } = mapFlow(this.plan.flow, this.mutationContext);
    const leftOut = this.plan.file.nodes.map(({ id }) => id).filter((id) => !live.has(id));
    return (this.list = { ...listFlowMutants(this.plan.flow, this.mutationContext), leftOut });
  }

  run(
    request: SubjectRun,
    observer: RunObserver,
    { slice, ids }: { slice?: Slice; ids?: string[] } = {},
  ): Promise<WatchedOutcome> {
    const { mutant, coverage } = request;
    const scope = scopeOf(request, this.plan, this.focuses);
    const original = (scope.part ?? slice ?? this.plan).flow;
    const edited = mutant ? applyMutant(original, mutant) : original;
    const flow = scope.part?.prune(edited) ?? edited;
    const watch = ids && this.startWatch(ids, original);
    const covered = instrumentFlow(flow, { coverage: coverage === 'mutants' || watch !== undefined });
    const watched = watch?.instrument(covered) ?? covered;
    const clues =
      request.clues || request.evidence
        ? new FlowClues(edited, this.util, () => this.current?.now() ?? 0)
        : undefined;
    const instrumented = clues?.instrument(watched, (id) => watch?.marksOf(id)) ?? watched;
    const deployable = this.plan.prepare(this.masked.restore(instrumented, request.settings));
    this.current = new FlowRun(this.plan, deployable, this.nodeRed, request, observer, scope, watch, slice);
    this.current.clues = clues;
    if (clues && request.evidence)
      this.current.inspection = new FlowInspection(
        this.plan,
        this.contextKeys(),
        clues,
        () => this.current?.now() ?? 0,
      );
    return this.current.execute(play);
  }

  compare(expected: Iterable<TraceEvent>, settings: RunSettings & ComparisonSettings): TraceComparison {
    const incidental = (field: FieldDifference): boolean =>
      isIncidental(field) || (settings.mayBeVersion1 === true && wasLeftOut(field));
    return new OrderedComparison(expected, { ...settings, incidental });
  }

  private readonly focuses = (): Focuses => (this.knownFocuses ??= new Focuses(this.plan));

  private contextKeys(): ContextKeys {
    return (this.knownKeys ??= new ContextKeys(this.plan));
  }

  private narrow(mutant: Mutant, original: Footprint, judgedAsOne: boolean): Narrowing | undefined {
    if (this.plan.runsUserCode) return undefined;
    const slice = (this.slicer ??= new Slicer(this.plan)).sliceFor(mutant, original, judgedAsOne);
    if (!slice) return undefined;
    return {
      key: JSON.stringify(slice.groups ? [...slice.groups] : null),
      shows: (channel) => !this.plan.channels.candidates(channel).some((node) => slice.isForeign(node)),
      run: async (request, observer) => {
        const outcome = await this.run(request, observer, { slice });
        if (slice.groups && outcome.footprint?.entangled) slice.strayed = true;
        return outcome;
      },
      hasStrayed: () => slice.strayed,
    };
  }

  private placeOfChannel(channel: string): string {
    const [node] = this.plan.channels.candidates(channel);
    return node ? this.plan.placeOf(node.id) : `a node that is no longer in the flow ("${channel}")`;
  }

  private world(): FlowWorld {
    const trees = new Map<string, JsonataNode | undefined>();
    const parse = (expression: string): JsonataNode | undefined => {
      if (!trees.has(expression))
        trees.set(
          expression,
          attempt(() => this.parseJsonata(expression).ast(), undefined),
        );
      return trees.get(expression);
    };
    const known = { jsonata: parse, givenGlobals: new Set(Object.keys(this.globals())) };
    const { world, pace } = readWorld(this.plan, this.mutationContext, known);
    const onSecrets = conditionsOnSecretNumbers(
      this.masked.typed,
      () => readWorld(this.realPlan(), this.mutationContext, known).world.conditions,
    );
    return { world: { ...world, conditions: [...world.conditions, ...onSecrets] }, pace };
  }

  private startWatch(ids: string[], running: FlowNode[]): FlowWatch {
    const watchable = (): ((nodeId: string) => Mutant[]) => {
      const list = mutantLister(this.plan.flow, this.mutationContext);
      // A watch would work out a mutant's value from a placeholder, and not from the secret.
      return (id) => (this.masked.holders.has(id) ? [] : list(id, { sources: {}, mutants: [] }).mutants);
    };
    this.watchPlan ??= new WatchPlan(this.plan.flow, watchable(), {
      jsonata: (expression, original) =>
        jsonataTerm(
          this.parseJsonata(expression),
          original === undefined ? undefined : this.parseJsonata(original),
        ),
    });
    return new FlowWatch(this.watchPlan, this.watchPlan.find(ids, running), this.util);
  }

  private parseJsonata(expression: string): ParsedJsonata {
    return this.util.prepareJSONataExpression(expression, null as never) as unknown as ParsedJsonata;
  }

  private jsonataError(expression: string): string | undefined {
    try {
      this.parseJsonata(expression);
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  }
}
