// Plays the scripts of probes. Several checks ask for the same ones, so the latest are kept.
import type { Trial } from '../engine/trial-runner';
import type { Script } from '../inputs/script';
import { textOf } from '../inputs/text';
import type { ScanScope } from './check';
import { Observed } from './observed';

const MOST_KEPT = 300;

export class Player {
  private readonly kept = new Map<string, Promise<Trial | undefined>>();

  constructor(private readonly scope: ScanScope) {}

  /** With all that the script's sources ask of the world. */
  readonly play = (script: Script, rough?: string): Promise<Observed | undefined> =>
    this.playAsItIs(this.scope.search.parts.complete(script), rough);

  async playAsItIs(script: Script, rough?: string): Promise<Observed | undefined> {
    const text = textOf(script);
    const playing = this.kept.get(text) ?? this.scope.search.runner.play(script, { evidence: true });
    this.kept.set(text, playing);
    for (const oldest of this.kept.keys())
      if (this.kept.size <= MOST_KEPT || !this.kept.delete(oldest)) break;
    const trial = await playing;
    return trial && this.observe({ ...trial, script }, rough);
  }

  /** Nothing for a run that ended before it gave its evidence. */
  observe(trial: Trial, rough?: string): Observed | undefined {
    return trial.evidence && new Observed(this.scope.search.trimmed(trial), this.scope.reading, rough);
  }
}
