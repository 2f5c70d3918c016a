// The deployed flows as a project, with the options of their config file. The sidebar and the nodes share it.
import path from 'node:path';
import type { NodeAPI } from 'node-red';
import type { CommandName } from '../../app/options/commands';
import { Config, findConfig, type Configured } from '../../app/options/config';
import { todaysTab } from '../../app/project/renamed-tab';
import { loadProject, type Project, type ProjectOptions } from '../../app/project';
import type { FlowNode } from '../../lib/subjects/flow/model/flow-node';
import { flowFileOf, projectFolderOf } from '../../lib/subjects/flow/record/flow-file';

export function deployedNodes(RED: NodeAPI): FlowNode[] {
  const deployed: FlowNode[] = [];
  RED.nodes.eachNode((config) => void deployed.push(config as unknown as FlowNode));
  return deployed;
}

export class Deployment {
  readonly flowFile: string;
  /** The folder of the flows, or of Node-RED's open project. */
  readonly folder: string;
  /** Of all tabs. */
  readonly flow: FlowNode[];
  private readonly config: Config;

  constructor(protected readonly RED: NodeAPI) {
    this.flowFile = flowFileOf(RED);
    this.folder = projectFolderOf(RED) ?? path.dirname(this.flowFile);
    this.flow = deployedNodes(RED);
    const config = new Config(findConfig(this.folder));
    // A config file that names another subject says nothing of these flows.
    const { subject = this.flowFile } = config.optionsFor('test', 'editor');
    this.config = path.resolve(subject) === this.flowFile ? config : new Config();
  }

  get isWritable(): boolean {
    return !(this.RED.settings as { readOnly?: boolean }).readOnly;
  }

  options<Name extends CommandName>(command: Name): Configured<Name> {
    return this.config.optionsFor(command, 'editor');
  }

  /** The options that stand for this Node-RED and its packages. */
  get installation(): { userDir?: string; nodeRedNear?: string } {
    const { userDir, coreNodesDir } = this.RED.settings as { userDir?: string; coreNodesDir?: string };
    return { userDir, nodeRedNear: coreNodesDir };
  }

  /** On this Node-RED and its packages, unless the options name others. */
  loadFlows(options: ProjectOptions): Project {
    const source = { name: this.flowFile, text: JSON.stringify(this.flow) };
    return loadProject(source, { ...this.installation, ...options });
  }

  /** Whether the config file's `tab` is this one. */
  isConfiguredTab({ id, label }: FlowNode): boolean {
    const { tab, scenario } = this.options('test');
    return (
      todaysTab(() => this.flow, tab, scenario) === id ||
      tab?.toLowerCase() === String(label ?? id).toLowerCase()
    );
  }
}
