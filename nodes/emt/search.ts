// What the steps need of the engines. Loaded when a search starts.
import { randomUUID } from 'node:crypto';
import type { Node, NodeAPI } from 'node-red';
import { withPool } from '../../app/subjects';
import { InputError } from '../../lib/base/input/input-error';
import { readPercent } from '../../lib/base/text/percent';
import { withCampaign, type Campaign } from '../../lib/mutation/campaign';
import type { CampaignResult } from '../../lib/mutation/results';
import type { KillRow } from '../../lib/mutation/strategies';
import { seedPopulation, strongSoFar, type Evolution } from '../../lib/mutation/strategies/evolution';
import { writeReports } from '../../lib/report';
import type { Control, Outcome, Progress } from '../mutate/runner';
import { userPath } from '../shared/user-files';
import type { Message, Send } from '../../app/node-logic/shared/define-node';
import { wholeNumber } from '../../app/node-logic/shared/whole-number';
import { searchOptions } from './options';
import type { StepSettings } from './settings';

export { breed, mutantsToRun, score } from '../../lib/mutation/strategies/evolution';

export interface LoopMessage extends Message {
  /** Its key in `searches`. */
  search: string;
  evolution: Evolution;
  rows?: [mutant: number, KillRow][];
}

/** The part of a search that cannot travel in a message: its campaign, with the workers. */
export interface Search {
  readonly finished: boolean;
  run(generation: number, mutants: number[]): ReturnType<Campaign['settle']>;
  /** Writes the reports if there is a folder for them, and resolves when the workers have gone. */
  finish(folder: string): Promise<Outcome | undefined>;
  fail(error: unknown): void;
}

export const searches = new Map<string, Search>();

interface Start {
  RED: NodeAPI;
  node: Node;
  settings: StepSettings<'seed'>;
  msg: Message;
  send: Send;
  control: Control;
  /** What the seeding node makes of this search's result. */
  outcome: Promise<Outcome | undefined>;
}

/** Sends the first generation, and keeps the campaign open until a step ends it or it is cancelled. */
export function conductSearch({
  RED,
  node,
  settings,
  msg,
  send,
  control,
  outcome,
}: Start): Promise<CampaignResult> {
  const { signal } = control;
  const id = randomUUID();
  let generation = 1;
  const onProgress = (progress: Progress): void => control.onProgress({ ...progress, generation });
  const options = { ...searchOptions(RED, node, settings, msg), signal, onProgress };
  const parameters = shares({ population: settings.population });

  const circulate = (campaign: Campaign): Promise<CampaignResult> =>
    new Promise((resolve, fail) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => fail(signal.reason));
      searches.set(id, {
        get finished() {
          return campaign.finished;
        },
        run(current, mutants) {
          generation = current;
          return campaign.settle(mutants);
        },
        finish(folder) {
          const result = campaign.result();
          if (folder.trim()) writeReports(result, userPath(RED, folder));
          resolve(result);
          return outcome;
        },
        fail,
      });
      const { space, seed, strategy } = campaign;
      const evolution = seedPopulation(space, {
        ...parameters,
        seed,
        guided: strategy === 'guided',
        graded: options.fitness === 'graded',
      });
      send(Object.assign(msg, { search: id, evolution }));
    });
  return withPool(options, (pool) =>
    withCampaign(pool, options, (campaign) => circulate(campaign).finally(() => searches.delete(id))),
  );
}

export function hasEnough(evolution: Evolution, settings: StepSettings<'stop'>): boolean {
  const generations = wholeNumber(settings.generations, 'the number of generations', 1) ?? Infinity;
  const strong = wholeNumber(settings.strong, 'the number of strong mutants', 1);
  return (
    evolution.generation >= generations || (strong !== undefined && strongSoFar(evolution).length >= strong)
  );
}

/** Settings in per cent as shares of 1, without those left empty. */
export function shares(settings: Record<string, string>): Record<string, number> {
  const given = Object.entries(settings).filter(([, written]) => String(written).trim() !== '');
  return Object.fromEntries(
    given.map(([name, written]) => {
      const percent = readPercent(written);
      if (percent === undefined) throw new InputError(`${name} must be from 0% to 100%, not "${written}"`);
      return [name, percent / 100];
    }),
  );
}

export function withoutLoopState(msg: Message): Message {
  delete msg.search;
  delete msg.evolution;
  delete msg.rows;
  return msg;
}
