import type { Source } from '../../base/input/files';
import { positionAt } from '../../base/text/position';
import { InputError, type Place } from '../../base/input/input-error';
import { atOnce } from '../../base/time/pace';
import type { Engine, EngineOptions, EngineState, StatementInfo, StatePiece } from './engine';
import { CompileError } from './errors';
import { suggestion } from './expressions/names';
import { Dispatcher } from './runtime/dispatcher';
import { senderFor } from './runtime/sender';
import { DEFAULT_MAX_RETAINED } from './runtime/limits';
import { ModuleCompiler } from './compiler/module-compiler';
import { VariantRunner } from './compiler/variant-runner';
import { eventReader } from './schemas';
import type { Span } from '../../base/text/splice';
import { parseModule } from './syntax/parse';
import { checkVersion, restoreState, saveState } from './saving';
import { addPiece, emptyState } from './state/format';
import { Ties } from './saving/ties';
import type { Deployed } from './runtime/instance';
import { usedProperties } from './values/usage';

/** Compiles a module and starts it. Throws an InputError with a line and a column if it cannot. */
export function createEngine(source: Source, options: EngineOptions): Engine {
  return atOnce(createEngineInSteps(source, options));
}

/** The same, for a host that must go on with other work while a large state is restored. */
export function* createEngineInSteps(source: Source, options: EngineOptions): Generator<void, Engine> {
  const placeOf = ({ start }: Span): Place => ({ file: source.name, ...positionAt(source.text, start) });
  const warned = new Set<string>();
  const warn = (message: string, at: Span): void => {
    const key = `${at.start} ${message}`;
    if (warned.has(key)) return;
    warned.add(key);
    options.onWarning?.(message, placeOf(at));
  };
  const { state } = options;
  if (state !== undefined) checkVersion(state);
  const dispatcher = new Dispatcher(options, {
    error(message, at, statement) {
      if (statement.reports?.(message) !== false) options.onError?.(message, placeOf(at), statement.info);
    },
    warn,
  });
  const watchedVariants =
    options.watchedVariants &&
    new VariantRunner(dispatcher, options.watchedVariants, options.maxRetained ?? DEFAULT_MAX_RETAINED);
  if (watchedVariants) dispatcher.outbox.onStep = () => watchedVariants.endStep();
  try {
    const tree = parseModule(source.text);
    const { statements, capacity } = dispatcher;
    let known: Ties | undefined;
    const ties = (): Ties => (known ??= new Ties(source.text, tree));
    capacity.withDependents = (statement) =>
      ties()
        .withDependents(statements.indexOf(statement))
        .map((index) => statements[index] as Deployed);
    const module = new ModuleCompiler(tree, dispatcher, warn, watchedVariants);
    dispatcher.restoring = state !== undefined;
    module.deploy();
    const fresh = state ? yield* restoreState(dispatcher, tree, ties(), state) : [];
    dispatcher.settle();
    dispatcher.restoring = false;
    const warnOfEvent = (message: string): void => options.onWarning?.(message, undefined);
    return new RunningModule(
      module,
      dispatcher,
      ties,
      fresh.map(({ info }) => info.name),
      warnOfEvent,
    );
  } catch (error) {
    throw error instanceof CompileError ? new InputError(error.message, placeOf(error.at)) : error;
  }
}

const FEW_INLETS = 4;

interface Inlet {
  name: string;
  send(data: unknown): void;
}

class RunningModule implements Engine {
  readonly statements: readonly StatementInfo[];
  readonly eventTypes: readonly string[];
  private readonly inlets = new Map<string, Inlet>();
  /** The first few, which a search finds sooner than the Map does. */
  private readonly firstInlets: Inlet[] = [];

  constructor(
    private readonly module: ModuleCompiler,
    private readonly dispatcher: Dispatcher,
    private readonly ties: () => Ties,
    readonly startedAfresh: readonly string[],
    private readonly warn: (message: string) => void,
  ) {
    this.statements = dispatcher.statements.map(({ info }) => info);
    this.eventTypes = [...module.inputs.keys()];
  }

  get time(): number {
    return this.dispatcher.time;
  }

  get retained(): number {
    return this.dispatcher.capacity.retained;
  }

  get retainedBytes(): number {
    return this.dispatcher.capacity.bytes;
  }

  get stopped(): string[] {
    return this.dispatcher.statements.flatMap(({ stopped, info }) => (stopped ? info.name : []));
  }

  get calendarOffset(): number {
    return this.dispatcher.calendarOffset;
  }

  set calendarOffset(offset: number) {
    this.dispatcher.scheduler.moveCalendar(offset - this.calendarOffset, this.time);
    this.dispatcher.calendarOffset = offset;
  }

  save(): EngineState {
    return [...this.savePieces()].reduce(addPiece, emptyState());
  }

  savePieces(): Iterable<StatePiece> {
    return saveState(this.dispatcher, this.ties());
  }

  send(type: string, data: unknown): void {
    this.inletOf(type).send(data);
  }

  advance(time: number): void {
    this.dispatcher.advance(time);
  }

  jump(time: number): void {
    this.dispatcher.jump(time);
  }

  propertiesRead(): Set<string> | undefined {
    const names: string[] = [];
    for (const type of this.module.inputs.values()) {
      const used = usedProperties(type);
      if (!used) return undefined;
      // One that is declared is checked, even if nothing reads it.
      names.push(...used, ...type.properties.keys());
    }
    return new Set(names);
  }

  nextTimer(): number | undefined {
    const { next } = this.dispatcher.scheduler;
    return next === Infinity ? undefined : next;
  }

  private inletOf(name: string): Inlet {
    const { firstInlets } = this;
    for (let index = 0; index < firstInlets.length; index++) {
      const inlet = firstInlets[index] as Inlet;
      if (inlet.name === name) return inlet;
    }
    return this.inlets.get(name) ?? this.openInlet(name);
  }

  private openInlet(name: string): Inlet {
    const type = this.module.inputs.get(name);
    if (!type)
      throw new InputError(`no statement reads events of type '${name}'${suggestion(name, this.eventTypes)}`);
    const read = eventReader(type, this.warn, usedProperties(type));
    const inlet = { name, send: senderFor(this.dispatcher, this.dispatcher.index.channel(type), read) };
    if (this.inlets.size < FEW_INLETS) this.firstInlets.push(inlet);
    this.inlets.set(name, inlet);
    return inlet;
  }
}
