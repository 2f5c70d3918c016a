import type { TraceEvent } from '../../../base/events/event';
import { isJsonObject, type Json, type JsonObject } from '../../../base/input/json';
import type { Secrets, Variables } from '../../../base/secrets';
import { RESPONSE_MARK } from '../mocks/core/http/shapes';
import type { Entry, Line } from './log';
import { doubtAbout, isOwnLogic, needsSilence } from './roles';
import type { Scene } from './capture/initial-state';
import { learnSecrets } from './secrets';
import type { LiveTab } from './tab';

/** Live timers fire late, and live wires take time. */
const JITTER = 250;

/** What was on its way when Node-RED stood still is that much later, and may have been held up more than once. */
const jitterAfter = (stall: number): number => JITTER * Math.max(1, Math.ceil((2 * stall) / JITTER));

export interface Take {
  scene: Scene;
  entries: Entry[];
  /** In epoch milliseconds. */
  start: number;
  length: number;
  /** The longest time for which Node-RED stood still. */
  longestStall: number;
  /** The nodes that raised an uncaught error. */
  errors: ReadonlySet<string>;
  notSecret?: string[];
}

/** A finished recording as a scenario and its trace, with the secrets taken out. */
export class Script {
  readonly trace: TraceEvent[];
  /** The nodes whose recorded messages a scenario could play back, with why it might have to. */
  readonly spareNodes = new Map<string, string>();
  /** Those of them that are Shakedown's own. */
  readonly ownNodes = new Set<string>();
  readonly liveErrors: ReadonlySet<string>;
  readonly secrets: Secrets;
  private readonly env: Variables;
  private readonly concealed = new Map<Line, Line>();
  private readonly ignore = new Set<string>();
  private readonly jitter: number;
  private readonly tolerance: JsonObject;

  constructor(
    private readonly tab: LiveTab,
    private readonly take: Take,
  ) {
    this.jitter = jitterAfter(take.longestStall);
    this.tolerance = { time: `${this.jitter}ms` };
    const { plan } = tab;
    const { scene, entries, notSecret } = take;
    const contentOf = ({ data, control }: Line): Json => data ?? control ?? null;
    // A replay works out what the other entries hold, and names their secrets by itself.
    const isGiven = ({ kind }: Entry): boolean => kind === 'input' || kind === 'answer';
    const inputs = [
      ...scene.earlyLines,
      ...scene.lines,
      ...entries.filter(isGiven).map(({ line }) => line),
    ].map(contentOf);
    const outputs = entries.filter((entry) => !isGiven(entry)).map(({ line }) => contentOf(line));
    ({ secrets: this.secrets, env: this.env } = learnSecrets(
      tab,
      scene.secrets,
      { inputs, outputs },
      notSecret,
    ));
    this.liveErrors = take.errors;

    // A birth message is sent on connecting, which a replay does and the live flow did long ago.
    for (const { type, birthTopic, id } of plan.flow)
      if (type === 'mqtt-broker' && birthTopic) this.ignore.add(`${plan.channels.of(id)}:*`);
    this.trace = take.entries.flatMap((entry) => (entry.kind === 'output' ? this.approve(entry.line) : []));
    // Code that answers a request by itself does so out of the hooks' sight.
    const answersByCode = plan.flow.some(({ func }) => /\bmsg\.res\b/.test(String(func)));
    for (const { config, channel } of tab.nodes.values()) {
      if (answersByCode && config.type === 'http in') this.ignore.add(`${channel}:*`);
      const doubt = doubtAbout(config);
      if (doubt) this.spareNodes.set(config.id, doubt);
      if (isOwnLogic(config.type)) this.ownNodes.add(config.id);
    }
  }

  /** `pinned` nodes send what they sent live, whatever their logic says. */
  scenario(pinned: string[] = []): Line[] {
    const { scene, entries, start, length, notSecret } = this.take;
    const { plan } = this.tab;
    const settings = {
      start: new Date(start).toISOString(),
      timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      ...(Object.keys(this.env).length > 0 && { env: this.env }),
      ...(notSecret?.length && { notSecret }),
      ...(this.ignore.size > 0 && { ignore: [...this.ignore] }),
      tolerance: this.tolerance,
    };
    const running = new Map([...this.tab.nodes.values()].map(({ config }) => [config.id, config]));
    const silences = [...running.values()]
      .filter((node) => needsSilence(node) || pinned.includes(node.id))
      .map(({ id }) => ({ time: 0, channel: plan.channels.of(id), control: { silence: true } }));
    const linesOf = (wanted: (entry: Entry) => boolean): Line[] =>
      entries.filter(wanted).map((entry) => {
        const played = entry.kind === 'input' ? entry.played : undefined;
        return this.conceal(played && pinned.includes(played.nodeId) ? played.line : entry.line);
      });
    const last = entries.findLast(({ kind }) => kind !== 'answer')?.line.time ?? 0;
    return [
      { time: 0, control: { settings } },
      ...silences,
      ...linesOf(({ kind, line }) => kind === 'answer' && line.control !== undefined),
      ...scene.earlyLines.map((line) => this.conceal(line)),
      // This starts the flow, so that its start-up code cannot overwrite the context that follows.
      { time: 0 },
      ...scene.lines.map((line) => this.conceal(line)),
      ...linesOf(
        (entry) => entry.kind === 'input' || (entry.kind === 'spare' && pinned.includes(entry.nodeId)),
      ),
      // A timer that was due just before the end, and was late, would fire in a replay only.
      { time: Math.max(last + 2, length - this.jitter) },
    ];
  }

  private conceal(line: Line): Line {
    const { time, channel, data, control } = line;
    const clean = (value?: Json): Json | undefined => value && this.secrets.conceal(value);
    const concealed = this.concealed.get(line) ?? {
      time,
      channel,
      data: clean(data),
      control: clean(control),
    };
    this.concealed.set(line, concealed);
    return concealed;
  }

  private approve({ time, channel, data }: TraceEvent): TraceEvent {
    const field = (path: string[]): string =>
      `${channel}:${path.map((key) => (/^[^.:[]+$/.test(key) ? key : '*')).join('.')}`;
    const clean = this.secrets.conceal(data);
    // The id of a sequence is random, and the mark is a hash of headers that include cookies.
    for (const [outer, inner] of [
      ['parts', 'id'],
      ['headers', RESPONSE_MARK],
    ] as const) {
      const value = isJsonObject(data) ? data[outer] : undefined;
      if (isJsonObject(value) && inner in value) this.ignore.add(field([outer, inner]));
    }
    this.findClockReadings(clean, [], (path, amount) => (this.tolerance[field(path)] = amount));
    return { time, channel, data: clean };
  }

  /** A field that holds a time during the recording was probably read from the clock, and jitters with it. */
  private findClockReadings(
    value: Json,
    path: string[],
    found: (path: string[], amount: number) => void,
  ): void {
    if (typeof value === 'object') {
      for (const [key, child] of Object.entries(value ?? {}))
        this.findClockReadings(child, [...path, Array.isArray(value) ? '*' : key], found);
      return;
    }
    const { start, length } = this.take;
    const isDuring = (instant: number): boolean =>
      instant >= start - 1000 && instant <= start + length + 1000;
    const instant = /^\d{4}-\d\d-\d\dT/.test(String(value)) ? Date.parse(String(value)) : Number(value);
    // Where a time shows whole seconds only, the least jitter can move it by one.
    const tolerance = 2 * this.jitter;
    const seconds = Math.ceil(tolerance / 1000);
    if (isDuring(instant))
      found(path, typeof value === 'string' && /:\d\d(Z|[+-]|$)/.test(value) ? 1000 * seconds : tolerance);
    else if (isDuring(instant * 1000)) found(path, seconds);
  }
}
