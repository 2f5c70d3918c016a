import type { Trial } from './generator';
import { choicesAtFirstPart } from './generator/draft';

type StillFails = (trial: Trial) => Promise<boolean>;

async function withFewerEvents(trial: Trial, stillFails: StillFails): Promise<Trial> {
  let best = trial;
  for (let size = trial.scenario.length >> 1; size >= 1; size >>= 1) {
    for (let end = best.scenario.length; end > 0; end -= size) {
      const start = Math.max(0, end - size);
      const candidate = { ...best, scenario: best.scenario.toSpliced(start, end - start) };
      if (await stillFails(candidate)) best = candidate;
    }
  }
  return best;
}

async function withSimplerText(trial: Trial, stillFails: StillFails): Promise<Trial> {
  let { draft } = trial;
  for (;;) {
    const [whole, ...simpler] = choicesAtFirstPart(draft);
    if (whole === undefined) return { ...trial, draft };
    draft = whole;
    for (const candidate of simpler) {
      if (!(await stillFails({ ...trial, draft: candidate }))) continue;
      draft = candidate;
      break;
    }
  }
}

/** The text goes first, while there are many events to show the fault with. */
export async function shrink(trial: Trial, stillFails: StillFails): Promise<Trial> {
  return withFewerEvents(await withSimplerText(trial, stillFails), stillFails);
}
