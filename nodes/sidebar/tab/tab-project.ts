import fs from 'node:fs';
import path from 'node:path';
import type { NodeAPI } from 'node-red';
import type { Project } from '../../../app/project';
import { approvedTracePath, holdsScenario, type ScenarioFile } from '../../../lib/base/events/scenario-files';
import { fileNameFor, isWithin } from '../../../lib/subjects/flow/record/files';
import { folderOfTab, OWNER_FILE } from '../../../lib/subjects/flow/record/folder';
import { quoted } from '../../../lib/base/text/shell';
import { selectorOf } from '../../../lib/subjects/flow/record/tab';
import { onFile } from '../../../lib/base/input/files';
import { InputError } from '../../../lib/base/input/input-error';
import { scenariosIn } from './file-cache';
import { Refusal } from './routes';
import { MARKS_FILE } from '../../../app/options/declaration';
import { commandName } from '../../../app/command-name';
import { Deployment } from '../../shared/deployed';

/** A deployed tab, with the files and options that the command line would use to test it. */
export class TabProject extends Deployment {
  readonly label: string;
  /** Where new scenarios go. It may not exist yet. */
  readonly scenarioFolder: string;
  /** The folder of a deleted tab that had this one's name. */
  readonly orphanedFolder?: string;
  private readonly selector?: string;
  /** The config file's scenarios, if they are this tab's. */
  private readonly configured?: string[];

  constructor(
    RED: NodeAPI,
    readonly id: string,
  ) {
    super(RED);
    const tab = this.flow.find((node) => node.type === 'tab' && node.id === id);
    if (!tab) throw new Refusal(404, 'not_deployed', 'This tab is not deployed.');
    this.label = String(tab.label ?? id);
    this.selector = selectorOf(this.flow, tab);
    const { tab: named, scenario } = this.options('test');
    const isThisTab = named === undefined ? this.selector === undefined : this.isConfiguredTab(tab);
    this.configured = isThisTab ? scenario?.map((name) => this.confine(name)) : undefined;
    const configuredFolder = this.configured?.find((name) => !/\.(jsonl|ya?ml)$/i.test(name));
    const own = configuredFolder === undefined ? folderOfTab(this.confine('scenarios'), this) : undefined;
    this.scenarioFolder = configuredFolder ?? this.confine(`scenarios/${own?.name}`);
    const { taken } = own ?? {};
    if (taken && !this.flow.some((node) => node.id === taken.owner) && !fs.existsSync(this.scenarioFolder)) {
      const folder = this.confine(`scenarios/${taken.name}`);
      if (holdsScenario(folder)) this.orphanedFolder = folder;
    }
  }

  /** The subject as deployed, with the settings and specification that a command would give it. */
  load(command: 'test' | 'mutate' | 'improve' | 'scan' = 'test'): Project {
    const options = this.options(command);
    if (options.spec !== undefined) this.confine(options.spec);
    return this.loadFlows({ ...options, tab: this.selector });
  }

  /** Where new tests go. */
  get testFile(): string {
    return this.confine(path.join(this.scenarioFolder, `${fileNameFor(this.label)}.test.yaml`));
  }

  get marksFile(): string {
    return this.confine(this.options('mutate').marks ?? MARKS_FILE);
  }

  /** What runs the tests. Results of another are out of date. */
  get runtime(): string {
    return `Node-RED ${this.RED.version()}`;
  }

  checkWritable(): void {
    if (!this.isWritable)
      throw new Refusal(403, 'read_only', 'Node-RED has the setting readOnly, so nothing can be saved.');
  }

  scenarios(): ScenarioFile[] {
    const scenarios = scenariosIn(this.scenarioPaths());
    const files = scenarios.flatMap((scenario) => [
      scenario.file,
      ...(scenario.test ? [] : [approvedTracePath(scenario)]),
    ]);
    for (const file of new Set(files)) this.confine(file);
    return scenarios;
  }

  /** Requests name scenarios, and never files. */
  scenario(name: unknown): ScenarioFile {
    const found = this.scenarios().find((scenario) => scenario.name === name);
    if (found) return found;
    throw new Refusal(404, 'no_scenario', `This tab has no scenario ${JSON.stringify(name)}.`);
  }

  /** Makes the folder for new scenarios. */
  makeScenarioFolder(): string {
    const folder = this.scenarioFolder;
    onFile(folder, () => fs.mkdirSync(folder, { recursive: true }));
    if (!this.configured?.includes(folder)) this.claim(folder);
    return folder;
  }

  /** Makes a folder this tab's, whatever the tab is called later. */
  claim(folder: string): void {
    const owner = this.confine(path.join(folder, OWNER_FILE));
    onFile(owner, () => fs.writeFileSync(owner, `${this.id}\n`));
  }

  /** What to type in `folder` to run the same tests. */
  testCommand(): string {
    const words = [commandName(this.folder), 'test'];
    if (this.options('test').subject === undefined) words.push(quoted(this.relative(this.flowFile)));
    const paths = this.searched();
    if (paths.length !== this.configured?.length)
      words.push('--scenario', ...paths.map((name) => quoted(this.relative(name))));
    const needsTab = this.selector !== undefined || this.options('test').tab !== undefined;
    if (needsTab && !this.configured) words.push('--tab', quoted(this.selector ?? this.id));
    return words.join(' ');
  }

  relative(file: string): string {
    return path.relative(this.folder, file).split(path.sep).join('/') || '.';
  }

  /** No route reaches a file outside the flows' folder. */
  confine(file: string): string {
    if (isWithin(this.folder, file)) return path.resolve(this.folder, file);
    throw new InputError(`the sidebar uses no file outside the flows' folder, ${this.folder}`, { file });
  }

  private searched(): string[] {
    return [...new Set([...(this.configured ?? []), this.scenarioFolder])];
  }

  private scenarioPaths(): string[] {
    return this.searched().filter((name) => fs.existsSync(name) && holdsScenario(name));
  }
}
