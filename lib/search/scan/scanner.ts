// Takes turns between a search for what has not been reached, and the probes that the checks make of its runs.
import type { Doubt } from '../../kernel/subject/evidence';
import { runInOrder, type Task } from '../engine/pipeline';
import type { Goal } from '../engine/search';
import type { Check, Probe, ScanScope, Suspicion } from './check';
import { CHECKS } from './checks';
import type { Observed } from './observed';
import { Player } from './player';
import { Suspects, type Case } from './suspects';
import { switchOf } from './values';
import { warmUps } from './warm-ups';

/** The tries of a turn. */
const TURN = 96;
/** The search gives up once it has guessed in vain this long, and as long as it took to get so far. */
const PATIENCE = 400;
/** Longer runs make poor probes. */
const BASE = { mostSteps: 6, mostHops: 600 };

interface Queue {
  check: Check;
  keys: Set<string>;
  /** The probes of each base, which are made only when their turn comes. */
  waiting: Iterator<Probe>[];
}

/** What a run did beyond reaching points: which part's value another read, and how a target was switched. */
function featuresOf(run: Observed): string[] {
  const { accesses, effects } = run.evidence;
  const reads = accesses.slice(0, 100).flatMap((read) => {
    const write = !read.isWrite && run.writeBefore(read);
    const result = write && run.outputAfter(read.hop);
    return write
      ? `${write.element} to ${read.element} ${read.key} ${result && `${result.element} ${switchOf(result)}`} ${run.hop(run.rootOf(write.hop)).cause}`
      : [];
  });
  const last = new Map<string, string>();
  const changes = effects.slice(0, 100).map((effect) => {
    const [before, now] = [last.get(effect.target), `${effect.element} ${switchOf(effect)}`];
    last.set(effect.target, now);
    return `${before} to ${now} ${run.hop(run.rootOf(effect.hop)).time < effect.time} ${run.sourceOf(effect.hop)}`;
  });
  const starts = accesses.flatMap(({ hop, key, isWrite }) =>
    isWrite && run.hop(run.rootOf(hop)).cause === 'start' ? `${key} ${run.script.steps[0]?.kind?.label}` : [],
  );
  return [
    ...reads,
    ...changes,
    ...starts,
    ...(run.script.entries ?? []).map(({ element }) => `${element} ${run.script.steps.length > 0}`),
  ];
}

export class Scanner implements Goal {
  readonly needsEvidence = true;
  private probeRuns = 0;
  private readonly player: Player;
  private readonly queues: Queue[];
  private readonly features = new Set<string>();
  private unshown: Doubt[];
  private turn = 0;

  constructor(
    private readonly scope: ScanScope,
    readonly suspects = new Suspects(),
  ) {
    this.player = new Player(scope);
    this.queues = [warmUps, ...Object.values(CHECKS)].map((make) => ({
      check: make(scope),
      keys: new Set(),
      waiting: [],
    }));
    this.unshown = scope.reading.doubts.filter(({ shownBy }) => shownBy);
    for (const doubt of scope.reading.doubts) this.suspect({ suspicion: this.suspicionOf(doubt) });
    const seeds = scope.search.parts.catalogue.seeds.map((script, at) => ({ key: String(at), script }));
    this.queues[0]?.waiting.push(seeds.values());
  }

  get tries(): number {
    return this.scope.search.tries + this.probeRuns;
  }

  /** Says whether it ended because nothing was left to try. */
  async run(goesOn: () => boolean): Promise<boolean> {
    const { search } = this.scope;
    const isStuck = (): boolean =>
      search.isGuessing && search.tries - search.lastNews > Math.max(PATIENCE, search.lastNews);
    const hasProbes = (): boolean => this.queues.some(({ waiting }) => waiting.length > 0);
    while (goesOn()) {
      if (isStuck() && !hasProbes()) return true;
      const last = search.tries + (search.isGuessing && hasProbes() ? TURN / 4 : TURN);
      await search.run(() => goesOn() && search.tries < last && !isStuck(), this);
      const end = this.probeRuns + TURN;
      await runInOrder(() => (goesOn() && this.probeRuns < end ? this.nextTask() : undefined));
    }
    return false;
  }

  readonly propose: Goal['propose'] = () => undefined;
  readonly watched: Goal['watched'] = () => [];
  readonly learn: Goal['learn'] = (trial) => {
    const run = this.player.observe(trial);
    if (run) this.watch(run, true);
    return [];
  };

  private nextTask(): Task | undefined {
    const probe = this.nextProbe();
    if (!probe) return undefined;
    this.probeRuns += 1;
    return async () => {
      let controls = 0;
      const run = await this.player.play(probe.script, probe.rough);
      const suspicions =
        (run && (await probe.judge?.(run, (script) => (controls++, this.player.play(script))))) ?? [];
      return () => {
        this.probeRuns += controls;
        if (run && !probe.judge) this.scope.search.adopt(run.trial);
        if (run) this.watch(run, !probe.judge);
        for (const suspicion of suspicions)
          this.suspect({
            suspicion,
            run,
            judge: probe.judge,
            shrinks: probe.canShrink ? 'by steps' : undefined,
          });
      };
    };
  }

  /** Each check has its turn, and within a check each base. */
  private nextProbe(): Probe | undefined {
    for (let idle = 0; idle < this.queues.length; idle++) {
      const { waiting, keys } = this.queues[this.turn++ % this.queues.length] as Queue;
      for (let probes; (probes = waiting.shift());) {
        let next = probes.next();
        while (!next.done && keys.size === keys.add(next.value.key).size) next = probes.next();
        if (next.done) continue;
        waiting.push(probes);
        return next.value;
      }
    }
    return undefined;
  }

  private watch(run: Observed, mayBeBase: boolean): void {
    const { suspects, features } = this;
    for (const point of run.trial.reached) suspects.points.add(point);
    for (const { check } of this.queues) {
      for (const point of check.points?.(run) ?? []) suspects.points.add(point);
      const judge = (other: Observed): Suspicion[] => check.watch?.(other) ?? [];
      for (const suspicion of judge(run))
        this.suspect({ suspicion, run, judge, shrinks: run.rough ? undefined : 'freely' });
    }
    if (!run.isOrdinary) return;
    this.showDoubts(run);
    if (!mayBeBase || run.script.steps.length > BASE.mostSteps || run.evidence.hops.length > BASE.mostHops)
      return;
    // A run with an error may not get as far as one without, and some probes need few steps.
    const prefix = `${run.evidence.errors.length > 0} ${Math.min(3, Math.max(1, run.script.steps.length))} `;
    const known = features.size;
    for (const feature of [...run.trial.reached, ...featuresOf(run)]) features.add(prefix + feature);
    if (features.size === known) return;
    for (const { check, waiting } of this.queues)
      if (check.probes) waiting.push(check.probes(run)[Symbol.iterator]());
  }

  private suspect(found: Omit<Case, 'scope'>): void {
    this.suspects.add({ ...found, scope: this.scope });
  }

  private showDoubts(run: Observed): void {
    const shows = ({ trial }: Observed, { shownBy = [] }: Doubt): boolean =>
      shownBy.every((point) => trial.reached.has(point));
    for (const doubt of this.unshown.filter((each) => shows(run, each))) {
      const judge = (other: Observed): Suspicion[] => {
        // What comes out is not the output of a branch that is never taken.
        const hop = other.evidence.hops.findIndex(({ element }) => element === doubt.element);
        return shows(other, doubt)
          ? [{ ...this.suspicionOf(doubt), output: doubt.refutedBy ? undefined : other.outputAfter(hop) }]
          : [];
      };
      for (const suspicion of judge(run)) this.suspect({ suspicion, run, judge, shrinks: 'freely' });
    }
    this.unshown = this.unshown.filter((doubt) => !shows(run, doubt));
  }

  private suspicionOf({ kind, element, key, text, cure, isCertain, refutedBy }: Doubt): Suspicion {
    const message = `${this.scope.reading.parts[element]?.place ?? 'The flow'} ${text}`;
    return {
      kind,
      severity: isCertain ? 'error' : 'warning',
      element,
      cause: key,
      message,
      cure,
      unless: refutedBy === undefined ? [] : [refutedBy],
    };
  }
}
