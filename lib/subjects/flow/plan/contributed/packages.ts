// What is on disk of an installed package. None of its code is run.
import fs from 'node:fs';
import path from 'node:path';
import { objectIn, type Json, type JsonObject } from '../../../../base/input/json';
import { longDigest } from '../../../../base/structures/digests';

/** Empty if the file is absent or faulty, as Node-RED would pass it over too. */
export function objectInFile(...parts: string[]): JsonObject {
  try {
    return objectIn(JSON.parse(fs.readFileSync(path.join(...parts), 'utf8')) as Json);
  } catch {
    return {};
  }
}

export class InstalledPackage {
  readonly manifest: JsonObject;
  readonly name: string;
  /** Its name and version, as npm takes them. */
  readonly spec: string;
  private closure?: Map<string, InstalledPackage>;

  constructor(readonly folder: string) {
    this.manifest = objectInFile(folder, 'package.json');
    this.name = String(this.manifest.name);
    this.spec = `${this.name}@${String(this.manifest.version ?? '0.0.0')}`;
  }

  /** Whether the file is part of the package, or of one that it depends on. */
  readonly holds = (file: string): boolean => {
    const real = fs.existsSync(file) ? fs.realpathSync(file) : path.resolve(file);
    return [...this.withDependencies().keys()].some((folder) =>
      (real + path.sep).startsWith(folder + path.sep),
    );
  };

  /** Of its own files, which a developer edits under one version, and of the versions of its dependencies. */
  digest(): string {
    const specs = [...this.withDependencies().values()].map(({ spec }) => spec);
    const texts = filesIn(this.folder).map((file) => fs.readFileSync(file, 'latin1'));
    return longDigest([...new Set(specs.sort()), ...texts]);
  }

  /** By real folder. */
  private withDependencies(): Map<string, InstalledPackage> {
    if (this.closure) return this.closure;
    this.closure = new Map([[fs.realpathSync(this.folder), this]]);
    for (const [folder, { manifest }] of this.closure) {
      const lists = [manifest.dependencies, manifest.optionalDependencies, manifest.peerDependencies];
      for (const name of lists.flatMap((list) => Object.keys(objectIn(list)))) {
        const found = folderOf(name, folder);
        if (found && !this.closure.has(found)) this.closure.set(found, new InstalledPackage(found));
      }
    }
    return this.closure;
  }
}

function folderOf(name: string, from: string): string | undefined {
  const folder = path.join(from, 'node_modules', name);
  if (fs.existsSync(folder)) return fs.realpathSync(folder);
  return from === path.dirname(from) ? undefined : folderOf(name, path.dirname(from));
}

function filesIn(folder: string): string[] {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules' && !name.startsWith('.'))
    .flatMap((entry) => {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) return filesIn(file);
      return entry.isFile() ? file : [];
    })
    .sort();
}
