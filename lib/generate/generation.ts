import { DEFAULT_SETTINGS } from '../base/events/event';
import { seededRandom } from '../base/random/seeded';
import type { Json } from '../base/input/json';
import { planGoals, type Goal } from './aim/plan';
import { schedule, shortestRound } from './aim/schedule';
import {
  eventBlocks,
  withCount,
  type Block,
  type Definition,
  type EventBlock,
  type HeaderBlock,
} from './definition';
import { routeFor, type Route, type RouteOptions } from './route';
import { Drawing, NO_AIM, type Aim } from './shape';

export interface GenerateOptions extends RouteOptions {
  seed?: number;
  /** In place of each block's `repeat`. */
  count?: number;
  /** In place of `count`: about how many in all, shared among the blocks as their `repeat`s are. */
  total?: number;
  /** The one repeating block to generate. */
  block?: string;
}

const MAX_TRIES = 200;
const MAX_AIMED_TRIES = 20;

/** A definition with a seed and aims. Events are made as they are read, and are the same in every format. */
export class Generation {
  readonly definition: Definition;
  readonly blocks: Block[];
  readonly seed: number;
  readonly warnings: string[];
  private readonly header: Drawing;
  private readonly headers = new Map<Block, Json>();
  private readonly plans = new Map<Block, { route: Route; goals: Goal[] }>();

  constructor(
    written: Definition,
    private readonly options: GenerateOptions = {},
  ) {
    const definition = (this.definition = withCount(written, options.count));
    const chosen = options.block === undefined ? undefined : eventBlocks(definition, options.block)[0];
    this.blocks = definition.blocks.filter((block) => block.kind !== 'events' || block === (chosen ?? block));
    this.seed = options.seed ?? DEFAULT_SETTINGS.seed;
    this.warnings = [...definition.warnings];
    this.header = new Drawing(seededRandom(this.seed, 'header'), 1);
    this.header.index = 0;
    for (const block of this.blocks) {
      if (block.kind === 'header') this.headers.set(block, this.header.take(block.shape));
      if (block.kind === 'events') this.plan(block);
    }
  }

  /** Throws if there is none. */
  eventBlocks(): [EventBlock, ...EventBlock[]] {
    return eventBlocks(this.definition, this.options.block);
  }

  countOf(block: EventBlock): number {
    const { count, total } = this.options;
    if (total === undefined) return count ?? block.count;
    const all = this.eventBlocks().reduce((sum, other) => sum + other.count, 0);
    return all === 0 ? 0 : Math.ceil(total * (block.count / all));
  }

  routeOf(block: EventBlock): Route {
    return this.plans.get(block)?.route as Route;
  }

  headerOf(block: HeaderBlock): Json {
    return this.headers.get(block) ?? null;
  }

  /** A block's events. Past its count, behaviours start again and new values go on coming. */
  *eventsOf(block: EventBlock): Generator<Json> {
    for (const event of this.attempts(block, this.countOf(block))) if (event !== undefined) yield event;
  }

  /** Undefined stands for a try that failed. */
  private *attempts(block: EventBlock, limit: number): Generator<Json | undefined> {
    const count = Math.max(1, this.countOf(block));
    const drawing = new Drawing(seededRandom(this.seed, `values ${block.name}`), count, 0, this.header);
    const goals = this.plans.get(block)?.goals ?? [];
    const aims = schedule(
      goals,
      this.options.hints?.counts ?? [],
      count,
      seededRandom(this.seed, `aims ${block.name}`),
    );
    for (let made = 0; made < limit; made += 1) {
      const aim = goals.length === 0 ? NO_AIM : aims.next().value;
      let event: Json | undefined;
      for (let tries = 1; event === undefined; tries += 1)
        yield (event = attempt(block, drawing, aim, tries));
    }
  }

  /** The events of all blocks, mixed at random with each block's in their order. */
  *mixed(endless = false): Generator<{ block: EventBlock; event: Json }> {
    for (const made of this.mixedInSteps(endless)) if (made) yield made;
  }

  /** The same, with undefined after each try that failed, so that a host can do other work between the tries. */
  *mixedInSteps(endless: boolean): Generator<{ block: EventBlock; event: Json } | undefined> {
    const random = seededRandom(this.seed, 'mix');
    const streams = this.eventBlocks().map((block) => ({
      block,
      events: this.attempts(block, Infinity),
      left: 0,
    }));
    const all = streams.reduce((sum, { block }) => sum + this.countOf(block), 0);
    do {
      for (const stream of streams) stream.left = this.countOf(stream.block);
      for (let left = all; left > 0; left -= 1) {
        let ticket = Math.floor(random() * left);
        const stream = streams.find((one) => (ticket -= one.left) < 0) as (typeof streams)[number];
        stream.left -= 1;
        let event: Json | undefined;
        while ((event = stream.events.next().value as Json | undefined) === undefined) yield undefined;
        yield { block: stream.block, event };
      }
    } while (endless && all > 0);
  }

  private plan(block: EventBlock): void {
    const { name } = this.definition;
    const isAlone = eventBlocks(this.definition).length === 1;
    const route = routeFor(block.shape, isAlone ? [name, block.name] : [block.name, name], this.options);
    const { goals, warnings } = planGoals(
      block.shape,
      route.conditions,
      route.prefix,
      seededRandom(this.seed, 'plan'),
    );
    this.plans.set(block, { route, goals });
    this.warnings.push(...warnings);
    const needed = shortestRound(goals).length;
    if (needed > this.countOf(block))
      this.warnings.push(
        `it takes ${needed} events of "${route.name}" to aim at every condition and boundary; raise the count`,
      );
    if (this.options.hints && route.conditions.length === 0)
      this.warnings.push(`found no condition on the events of "${route.name}" to aim at`);
  }
}

/** The next event that the block has no objection to. */
export function drawEvent(block: EventBlock, drawing: Drawing): Json {
  for (let tries = 1; ; tries += 1) {
    const event = attempt(block, drawing, NO_AIM, tries);
    if (event !== undefined) return event;
  }
}

/** Undefined if the block objects. An aim that keeps breaking its rules is given up. */
function attempt(block: EventBlock, drawing: Drawing, aim: Aim, tries: number): Json | undefined {
  const event =
    tries === 1
      ? drawing.next(block.shape, aim)
      : drawing.again(block.shape, tries <= MAX_AIMED_TRIES ? aim : NO_AIM);
  const objection = block.objection?.(event);
  if (objection && tries === MAX_TRIES) throw objection();
  return objection ? undefined : event;
}
