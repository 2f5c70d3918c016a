// Where the real nodes meet one run: its trace, its scripted answers and its Home Assistant.
import { toTagged } from '../../../../../base/events/tagged';
import { messageOf } from '../../../../../base/input/input-error';
import { asked } from '../../../analysis/conditions/inputs';
import { isEntityId } from '../../../analysis/inputs/entity';
import { fileId, type Message } from '../../../runtime/internals';
import { Replies, type Answer } from '../../replies';
import { exchange, isScripted, type Mocked } from '../behaviour';
import { fieldsOf } from '../../fields';
import { feedsOthers } from '../kind';
import { answer } from './server/api';
import { Companion } from './server/companion';
import { HomeConnection } from './connection';
import { Refusal } from './server/effects';
import type { Home, HomeEvent } from './server/home';
import { LOOKUPS } from './kinds';
import { resumeTimers } from './server/services';
import { copy } from './shortcuts';
import { asSent, lineOf } from './trace-lines';

type Done = (error?: Error) => void;
export type InputHandler = (msg: Message, send: (outputs: unknown) => void, done: Done) => unknown;

interface Turn {
  mocked: Mocked;
  msg: Message;
  done: Done;
  time: number;
  /** What a scripted reply sets on the message that goes on. */
  reply?: Message;
}

const NEVER = (): Promise<never> => new Promise(() => {});

export class Session {
  private readonly companion: Companion;
  private readonly storage = new Map<string, Message>();
  /** Each message has a hop of its own, so a request is from the node that got the last one. */
  private turn?: Turn;
  private isReceiving = false;

  constructor(readonly home: Home) {
    this.companion = new Companion(home);
    home.listeners.add(() => (this.turn = undefined));
  }

  stored(nodeId: string): Message {
    return this.storage.get(nodeId) ?? (this.storage.set(nodeId, {}).get(nodeId) as Message);
  }

  connect(isHeard: (event: HomeEvent) => boolean): HomeConnection {
    resumeTimers(this.home);
    return new HomeConnection(this.home, this.companion, (request) => this.request(request), isHeard);
  }

  /** Puts the scenario's answers in front of a real node's input. */
  guard(mocked: Mocked, handle: InputHandler): InputHandler {
    const isLookup = Object.hasOwn(LOOKUPS, mocked.config.type);
    const guarded: InputHandler = (msg, send, done) => {
      // A scenario's line reaches all instances of a subflow at once.
      if (this.isReceiving) return setImmediate(guarded, msg, send, done);
      this.isReceiving = true;
      void Promise.resolve().then(() => (this.isReceiving = false));
      if (isLookup && isScripted(mocked)) return askScenario({ mocked, msg, done });
      if (isLookup && this.home.script.plays(fileId(mocked.node), mocked.config.name)) return done();
      const turn: Turn = (this.turn = { mocked, msg, done, time: Date.now() });
      const handled = handle(msg, (outputs) => send(turn.reply ? { ...msg, ...turn.reply } : outputs), done);
      if (handled instanceof Promise) handled.catch(done);
    };
    return guarded;
  }

  async request(given: Message): Promise<unknown> {
    const request = asSent(given);
    if (request.type === 'nodered/discovery') return this.companion.discover(request);
    const turn = this.takeTurn(request);
    const isLookup = turn && Object.hasOwn(LOOKUPS, turn.mocked.config.type);
    if (!turn) return this.perform(request) ?? null;
    if (isLookup) return this.perform(request) ?? (askScenario(turn), NEVER());

    const { mocked } = turn;
    const line = lineOf(request);
    mocked.run.output(mocked.node, line);
    const wasScripted = isScripted(mocked);
    const result = wasScripted ? undefined : this.perform(request);
    if (!wasScripted && (result !== undefined || !feedsOthers(mocked.config))) return result ?? null;

    const scripted = await new Promise<Answer>((resolve) =>
      mocked.run.shared(Replies).ask(fileId(mocked.node), toTagged(line), resolve),
    );
    if (scripted.kind === 'timeout') return NEVER();
    if (scripted.kind === 'error') throw failure(scripted.message);
    const { results, ...reply } = scripted.outputs[0] ?? {};
    turn.reply = reply;
    if (wasScripted) this.perform(request);
    return mocked.config.type === 'ha-api' ? (results ?? reply.payload) : { response: results };
  }

  /** Calendars poll by themselves, and an entity's configuration node confirms what Home Assistant has set. */
  private takeTurn({ type, path, node_id }: Message): Turn | undefined {
    const { turn } = this;
    if (turn?.time !== Date.now()) return undefined;
    const { config, node } = turn.mocked;
    if (type === 'nodered/entity' && node_id !== (config.entityConfig ?? node.id)) return undefined;
    if (String(path).startsWith('calendars/') && config.type !== 'ha-api') return undefined;
    this.turn = undefined;
    return turn;
  }

  private perform(request: Message): unknown {
    try {
      if (request.type === 'nodered/entity') this.companion.update(request);
      return copy(answer(this.home, request));
    } catch (error) {
      throw error instanceof Refusal ? failure(error.message) : error;
    }
  }
}

/** The package's nodes pass an `Error` on to Catch nodes, and take one with a `code` for Home Assistant's own. */
const failure = (message: string): Error =>
  Object.assign(new Error(message), { code: 'home_assistant_error' });

function askScenario({ mocked, msg, done }: Omit<Turn, 'time'>): void {
  exchange(mocked, msg).then(
    () => done(),
    (error: unknown) => done(new Error(messageOf(error))),
  );
}

const NOT_FOUND = /entity.*not (be )?found/i;

/**
 * An entity with no state is more often the scenario's omission than the flow's fault, so the user is told how to set it.
 * It is an error only where the node had a message, and the scenario does give states. Catch nodes get it in any case.
 */
export function explainMissingStates({ node, run, config }: Mocked, home: Home): void {
  const raise = node.error.bind(node);
  node.error = (error, msg) => {
    const text = messageOf(error);
    const named = NOT_FOUND.test(text) ? /\w+\.\w+/.exec(text)?.[0] : undefined;
    const id = config.type === 'ha-time' && config.entityId ? String(config.entityId) : named;
    if (!id || home.states[id]) return raise(error, msg);
    const line = JSON.stringify({ time: 0, control: { states: { [id]: 'on' } } });
    run.warn(node, `${id} has no state, so the message went no further; set it with ${line}`);
    run.lacksInput = true;
    if (run.clues && isEntityId(id)) asked(run.clues.log, fileId(node), 'entity', id, false, id);
    if (msg && home.script.hasStates) raise(error, msg);
    else if (msg) (fieldsOf(node)._flow as LiveFlow).handleError(node, error, msg);
  };
}

interface LiveFlow {
  handleError(node: object, error: unknown, msg: object): boolean;
}
