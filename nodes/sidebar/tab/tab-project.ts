import fs from 'node:fs';
import path from 'node:path';
import type { NodeAPI } from 'node-red';
import type { Project } from '../../../app/project';
import {
  approvedTracePath,
  findScenarios,
  holdsScenario,
  type ScenarioFile,
} from '../../../lib/base/events/scenario-files';
import { fileNameFor, isWithin } from '../../../lib/subjects/flow/record/files';
import { quoted } from '../../../lib/base/text/shell';
import { selectorOf } from '../../../lib/subjects/flow/record/tab';
import { onFile } from '../../../lib/base/input/files';
import { InputError } from '../../../lib/base/input/input-error';
import { Refusal } from './routes';
import { MARKS_FILE } from '../../../app/options/declaration';
import { commandName } from '../../../app/command-name';
import { Deployment } from '../../shared/deployed';

/** In a folder of scenarios, this file holds the id of their tab, so that the tab can be renamed. */
const OWNER_FILE = '.tab';

/** A deployed tab, with the files and options that the command line would use to test it. */
export class TabProject extends Deployment {
  readonly label: string;
  /** Where new scenarios go. It may not exist yet. */
  readonly scenarioFolder: string;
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
    this.scenarioFolder =
      this.configured?.find((name) => !/\.jsonl$/i.test(name)) ?? this.confine(this.ownFolder());
  }

  /** The subject as deployed, with the settings and specification that a command would give it. */
  load(command: 'test' | 'mutate' | 'improve' = 'test'): Project {
    const options = this.options(command);
    if (options.spec !== undefined) this.confine(options.spec);
    return this.loadFlows({ ...options, tab: this.selector });
  }

  get marksFile(): string {
    return this.confine(this.options('mutate').marks ?? MARKS_FILE);
  }

  checkWritable(): void {
    if (!this.isWritable)
      throw new Refusal(403, 'read_only', 'Node-RED has the setting readOnly, so nothing can be saved.');
  }

  scenarios(): ScenarioFile[] {
    const scenarios = findScenarios(this.scenarioPaths());
    for (const scenario of scenarios) {
      this.confine(scenario.file);
      this.confine(approvedTracePath(scenario));
    }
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
    if (!this.configured?.includes(folder)) {
      const owner = this.confine(path.join(folder, OWNER_FILE));
      onFile(owner, () => fs.writeFileSync(owner, `${this.id}\n`));
    }
    return folder;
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

  /** The folder that the tab has claimed, or else the one that a record node would use. */
  private ownFolder(): string {
    const parent = this.confine('scenarios');
    const ownerOf = (name: string): string | undefined => {
      const file = path.join(parent, name, OWNER_FILE);
      return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim() : undefined;
    };
    const folders = fs.existsSync(parent) ? onFile(parent, () => fs.readdirSync(parent)) : [];
    const byLabel = fileNameFor(this.label);
    const rival = ownerOf(byLabel);
    const isTaken = this.flow.some(({ id }) => id === rival);
    const claimed = folders.find((name) => ownerOf(name) === this.id);
    return path.join(parent, claimed ?? (isTaken ? `${byLabel}-${fileNameFor(this.id)}` : byLabel));
  }
}
