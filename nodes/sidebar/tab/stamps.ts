// A result is out of date when the stamp that it was made under is no longer the current one.
import fs from 'node:fs';
import { approvedTracePath, type ScenarioFile } from '../../../lib/base/events/scenario-files';
import { digest } from '../../../lib/base/structures/digests';
import { behaviourOf } from './behaviour';
import type { TabSession } from './tab-session';
import type { TabProject } from './tab-project';

function stampOfFile(file: string | undefined): string {
  const stats = file === undefined ? undefined : fs.statSync(file, { throwIfNoEntry: false });
  return `${stats?.size}@${stats?.mtimeMs}`;
}

export class Stamps {
  readonly flow: string;
  private readonly options: string;

  constructor(private readonly tab: TabProject) {
    this.flow = digest(behaviourOf(tab.flow, tab.id));
    const options = [tab.options('test'), tab.options('mutate')];
    this.options = digest(
      JSON.stringify([tab.runtime, options, options.map(({ spec }) => stampOfFile(spec))]),
    );
  }

  ofScenario(scenario: ScenarioFile): string {
    return `${this.flow} ${this.options} ${this.ofFiles(scenario)}`;
  }

  /** All that a campaign depends on, besides the flow. */
  ofTests(): string {
    const scenarios = this.tab.scenarios().map((scenario) => this.ofFiles(scenario));
    return digest([this.options, stampOfFile(this.tab.marksFile), ...scenarios.sort()].join(' '));
  }

  private ofFiles(scenario: ScenarioFile): string {
    // Its file holds other tests too.
    if ('text' in scenario) return digest(`${scenario.name} ${String(scenario.text)}`);
    return `${stampOfFile(scenario.file)} ${stampOfFile(approvedTracePath(scenario))}`;
  }
}

/** For a change to files that leaves results true: those that were current stay so. */
export function keepingResults(tab: TabProject, session: TabSession, change: () => void): void {
  const stamps = new Stamps(tab);
  const { campaign, verdicts } = session;
  const wasCurrent = campaign?.testsStamp === stamps.ofTests();
  const current = new Set(
    tab
      .scenarios()
      .flatMap((each) => (verdicts.get(each.name)?.stamp === stamps.ofScenario(each) ? each.name : [])),
  );
  change();
  if (wasCurrent) campaign.testsStamp = stamps.ofTests();
  for (const scenario of tab.scenarios().filter(({ name }) => current.has(name))) {
    const verdict = verdicts.get(scenario.name);
    if (verdict) verdict.stamp = stamps.ofScenario(scenario);
  }
}
