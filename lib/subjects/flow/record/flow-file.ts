import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { NodeAPI } from 'node-red';

interface StorageSettings {
  userDir?: string;
  flowFile?: string;
  editorTheme?: { projects?: { enabled?: boolean; path?: string } };
  get(name: 'projects'): { activeProject?: string } | undefined;
}

/** Where a live Node-RED keeps its flows. It looks in the working directory first. */
export function flowFileOf(RED: NodeAPI): string {
  const { userDir = '.', flowFile = `flows_${os.hostname()}.json` } = settingsOf(RED);
  const project = projectFolderOf(RED);
  if (project !== undefined) {
    const manifest = path.join(project, 'package.json');
    const read = (fs.existsSync(manifest) ? JSON.parse(fs.readFileSync(manifest, 'utf8')) : {}) as {
      'node-red'?: { settings?: { flowFile?: string } };
    };
    return path.join(project, read['node-red']?.settings?.flowFile ?? 'flows.json');
  }
  const isLocal = flowFile.startsWith('./') || fs.existsSync(flowFile);
  return isLocal ? path.resolve(flowFile) : path.resolve(userDir, flowFile);
}

/** The folder of the open project, if Node-RED's Projects feature is on. */
export function projectFolderOf(RED: NodeAPI): string | undefined {
  const settings = settingsOf(RED);
  const projects = settings.editorTheme?.projects;
  const name = projects?.enabled ? settings.get('projects')?.activeProject : undefined;
  return name && path.resolve(projects?.path ?? path.join(settings.userDir ?? '.', 'projects'), name);
}

const settingsOf = (RED: NodeAPI): StorageSettings => RED.settings as unknown as StorageSettings;
