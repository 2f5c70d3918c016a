// The report's first screen, in the words of someone who has never heard of mutation testing.
import { isMarkedEquivalent } from '../../mutation/results/marks';
import { countBy } from '../../base/structures/groups';
import type { CampaignResult, MutantResult, MutantStatus } from '../../mutation/results';
import { estimateParts, scoreOf } from '../../mutation/results/estimate';
import { isWhole } from '../../mutation/results/matrix';
import type { PackedParts } from './packed-parts';
import { drawingSection } from '../drawing';
import { killerOffer, searchSection } from './killers';
import { html, withCode, type Content, type Markup } from '../../base/text/markup';
import { THRESHOLDS } from '../mutation-json';
import { plural } from '../../base/text/words';
import { formatScore } from '../score';
import { byPlace, labelAmong, sampleCaveat, sinceNote, STATUS_LABELS } from '../wording';
import { placeAnchor } from '../drawing/badges';
import { viewerLinker, type Linker } from './viewer-links';

/** A longer list starts with its places folded. */
const MOST_UNFOLDED = 40;
/** A large report folds the others away. */
const MOST_PLACES = 100;

const MEANINGS: Record<MutantStatus, string> = {
  Killed: 'A scenario noticed the fault.',
  Timeout: 'It ran away and was stopped. Counts as detected.',
  Survived: 'The fault ran, and no scenario noticed.',
  NoCoverage: 'No scenario gets this far.',
  CompileError: 'It could not run. Not in the score.',
  Ignored: 'Proved, or marked by you, to change nothing. Not in the score.',
  Pending: 'Outside the budget or the time.',
};

const ORACLES: Record<CampaignResult['oracle'], { judge: string; advice: string }> = {
  trace: {
    judge: 'A scenario notices a fault when the output differs from the original’s.',
    advice: 'Add a scenario in which the change would alter the output.',
  },
  specification: {
    judge: 'A scenario notices a fault when the specification no longer holds.',
    advice: 'Add a scenario in which the change would matter, or tighten the specification.',
  },
};

function scoreCard(result: CampaignResult): Markup {
  const { results } = result;
  const { counts, detected, undetected, score, estimate } = scoreOf(result);
  if (score === undefined)
    return html`<p class="card">There is no score, because there is no mutant to count.</p>`;
  const grade = score >= THRESHOLDS.high ? 'Killed' : score >= THRESHOLDS.low ? 'NoCoverage' : 'Survived';
  const scored = STATUS_LABELS.slice(0, 4);
  const others = STATUS_LABELS.slice(4).filter(([status]) => counts[status] > 0);
  const slices = STATUS_LABELS.filter(
    ([status], at) => counts[status] > 0 && (at < 4 || (estimate && status === 'Pending')),
  );
  const [figure, words] = estimate
    ? estimateParts(estimate)
    : [
        formatScore(score),
        `Your scenarios detected ${detected} of ${plural(detected + undetected, 'fault')}.`,
      ];
  return html`<section class="card">
    <p class="score">
      <strong class="${grade}">${figure}</strong>
      <span>${words}</span>
    </p>
    <div class="bar" aria-hidden="true">
      ${slices.map(([status]) => html`<i class="${status}" style="flex-grow: ${counts[status]}"></i>`)}
    </div>
    <dl class="counts">
      ${[...scored, ...others].map(
        ([status, label]) =>
          html`<div>
            <dt><b class="${status}">${counts[status]}</b> ${labelAmong(results, [status, label])}</dt>
            <dd>${MEANINGS[status]}</dd>
          </div>`,
      )}
    </dl>
  </section>`;
}

function warningCard(result: CampaignResult): Content {
  const all = [...result.warnings, ...sampleCaveat(result), ...sinceNote(result)];
  if (all.length === 0) return false;
  return html`<section class="card warnings">
    <h2>Before you trust the score</h2>
    <ul>
      ${all.map((warning) => html`<li>${withCode(warning)}</li>`)}
    </ul>
  </section>`;
}

function mutantItem({ mutant, mark }: MutantResult, link: Linker, offer: Content): Markup {
  const note = mark !== undefined && html`<br /><q>${mark.note}</q>`;
  return html`<li>
    <span>${withCode(mutant.description)} <small class="id">${mutant.id}</small>${note}</span> ${link(mutant)}
    ${offer}
  </li>`;
}

function placeList(
  result: CampaignResult,
  packed: PackedParts,
  status: MutantStatus,
  heading: string,
  advice: string,
): Content {
  const listed = status === 'Ignored' ? result.results.filter(isMarkedEquivalent) : result.results;
  const groups = byPlace(listed, status).sort(([, one], [, other]) => other.length - one.length);
  const total = groups.reduce((sum, [, group]) => sum + group.length, 0);
  if (total === 0) return false;
  const link = viewerLinker(result);
  const listOf = (group: MutantResult[]): Markup =>
    html`<ul>
      ${group.map((each) => mutantItem(each, link, killerOffer(result, each.mutant)))}
    </ul>`;
  const places = groups.map(
    ([place, group]) =>
      html`<details id="${placeAnchor(status, place)}" ${total <= MOST_UNFOLDED && 'open'}>
        <summary>${place} <small>${group.length}</small></summary>
        ${total <= MOST_UNFOLDED ? listOf(group) : packed.part(listOf(group))}
      </details>`,
  );
  const rest = places.slice(MOST_PLACES);
  return html`<section id="${status}">
    <h2>${heading} <small>${total}</small></h2>
    <p class="note">${advice}</p>
    ${places.slice(0, MOST_PLACES)}
    ${rest.length > 0 && packed.fold(plural(rest.length, 'more place'), html`${rest}`)}
  </section>`;
}

function scenarioTable({ scenarios, results }: CampaignResult): Markup {
  const rows = new Map(scenarios.map((name) => [name, { reached: 0, killed: 0, timedOut: 0 }]));
  const count = (name: string, column: 'reached' | 'killed' | 'timedOut', mutants = 1): void => {
    const row = rows.get(name);
    if (row) row[column] += mutants;
  };
  for (const [names, mutants] of countBy(results, ({ coveredBy }) => coveredBy))
    for (const name of names) count(name, 'reached', mutants);
  for (const { detections } of results) {
    for (const { scenario, by } of detections) count(scenario, by === 'runaway' ? 'timedOut' : 'killed');
  }
  const stoppedEarly = results.some((row) => row.detections.length > 0 && !isWhole(row));
  const caveat =
    'A mutant stops at the first scenario that kills it, so a scenario with no kills may still be of use.';
  return html`<section id="scenarios">
    <h2>Kills per scenario</h2>
    ${stoppedEarly && html`<p class="note">${caveat}</p>`}
    <table>
      <tr>
        <th>Scenario</th>
        <th>Mutants reached</th>
        <th>Killed</th>
        <th>Timed out</th>
      </tr>
      ${[...rows].map(
        ([name, { reached, killed, timedOut }]) =>
          html`<tr>
            <td>${name}</td>
            <td>${reached}</td>
            <td>${killed}</td>
            <td>${timedOut}</td>
          </tr>`,
      )}
    </table>
  </section>`;
}

export const titleOf = ({ title, subject }: CampaignResult): string => title ?? subject;

function dateOf({ finishedAt }: CampaignResult): Content {
  if (finishedAt === undefined) return false;
  const date = new Date(finishedAt);
  const text = date.toLocaleString('en-GB', { dateStyle: 'long', timeStyle: 'long' });
  return html`, <time datetime="${date.toISOString()}">${text}</time>`;
}

export function overview(result: CampaignResult, packed: PackedParts): Markup {
  const { judge, advice } = ORACLES[result.oracle];
  return html`<header>
      <p class="note">Shakedown mutation report${dateOf(result)}</p>
      <h1>${titleOf(result)}</h1>
      <p class="note">
        Each mutant is a copy with one small fault, tried against
        ${plural(result.scenarios.length, 'scenario')}. ${judge}
      </p>
    </header>
    ${[
      scoreCard(result),
      warningCard(result),
      searchSection(result),
      drawingSection(result, packed.part),
      placeList(result, packed, 'Survived', 'Faults that no scenario noticed', advice),
      placeList(
        result,
        packed,
        'NoCoverage',
        'Faults that no scenario reached',
        'Add a scenario that gets here.',
      ),
      placeList(
        result,
        packed,
        'Ignored',
        'Marked as equivalent by you',
        'These have your word, and no proof.',
      ),
      scenarioTable(result),
    ]}`;
}
