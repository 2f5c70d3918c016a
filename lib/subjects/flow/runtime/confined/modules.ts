// Loads a package with no way out, and anew for each start of the flow, so that no state outlives a run.
import fs from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import v8 from 'node:v8';
import vm from 'node:vm';
import { confinedBuiltIn } from './built-ins';
import { divertGlobals, type Caller } from './globals';
import { AccessDenied, owners, type Deny } from './owner';

interface CommonModule {
  id: string;
  filename: string;
  exports: unknown;
  parent: object;
  require?: unknown;
}

type Require = ((request: string) => unknown) & { resolve(request: string): string };
type Compiled = (...args: unknown[]) => void;

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];
/** By the name that a file has in a stack. */
const packagesByFile = new Map<string, ConfinedPackage>();
let packageCount = 0;

/** One to a package and process. It keeps what is compiled, and forgets what has run. */
export class ConfinedPackage implements Caller {
  /** Takes the blame when no owner is known. */
  onStray: (attempt: string) => void = () => {};
  /** Tells its files from the same ones as they run with the user's consent, or for another package. */
  private readonly mark = `?confined-${++packageCount}`;
  private readonly compiled = new Map<string, Compiled>();
  private readonly resolved = new Map<string, string>();
  private readonly builtIns = new Map<string, unknown>();
  private readonly modules = new Map<string, CommonModule>();
  private readonly esModules = new Map<string, vm.Module>();
  private importing: Promise<unknown> = Promise.resolve();

  constructor(readonly mayRead: (file: string) => boolean) {
    if (packageCount === 1) divertGlobals((file) => packagesByFile.get(file));
  }

  readonly deny: Deny = (attempt) => {
    const owner = owners.getStore();
    if (owner) owner.deny(attempt);
    else this.onStray(attempt);
    throw new AccessDenied(attempt);
  };

  forget(): void {
    for (const loaded of [this.builtIns, this.modules, this.esModules]) loaded.clear();
    this.importing = Promise.resolve();
  }

  builtIn(request: string): unknown {
    if (!isBuiltin(request)) return undefined;
    const name = request.replace(/^node:/, '');
    if (!this.builtIns.has(name)) this.builtIns.set(name, confinedBuiltIn(name, this));
    return this.builtIns.get(name);
  }

  requireFrom(parent: string): Require {
    const resolve = (request: string): string => {
      const key = `${parent}\n${request}`;
      const file = this.resolved.get(key) ?? createRequire(parent).resolve(request);
      this.resolved.set(key, file);
      return file;
    };
    const require = (request: string): unknown => this.builtIn(request) ?? this.load(resolve(request));
    return Object.assign(require, { resolve, cache: {}, extensions: {} });
  }

  private load(file: string): unknown {
    const known = this.modules.get(file);
    if (known) return known.exports;
    const evaluate = this.compiled.get(file) ?? this.compile(file);
    this.compiled.set(file, evaluate);
    const require = this.requireFrom(file);
    const module: CommonModule = { id: file, filename: file, exports: {}, parent: {}, require };
    this.modules.set(file, module);
    try {
      evaluate.call(module.exports, module.exports, require, module, file, path.dirname(file));
    } catch (error) {
      this.modules.delete(file);
      throw error;
    }
    return module.exports;
  }

  private compile(file: string): Compiled {
    const text = this.read(file);
    if (file.endsWith('.json'))
      return (_exports, _require, module) => void ((module as CommonModule).exports = JSON.parse(text));
    return vm.compileFunction(text, PARAMETERS, {
      filename: this.nameOf(file),
      importModuleDynamically: (request: string) => this.import(request, file),
    } as vm.CompileFunctionOptions) as Compiled;
  }

  private read(file: string): string {
    if (file.endsWith('.node')) this.deny('load an addon');
    // A package may use another that it does not declare.
    if (!file.split(path.sep).includes('node_modules') && !this.mayRead(file))
      this.deny('use a file (require)');
    return fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '');
  }

  private nameOf(file: string): string {
    packagesByFile.set(file + this.mark, this);
    return file + this.mark;
  }

  private async import(request: string, parent: string): Promise<vm.Module> {
    const module = this.esModule(request, parent);
    // One at a time, as two may have modules in common.
    const linking = this.importing.then(async () => {
      if (module.status === 'unlinked')
        await module.link((inner, { identifier }) => this.esModule(inner, identifier.replace(this.mark, '')));
    });
    this.importing = linking.catch(() => {});
    await linking;
    await module.evaluate();
    return module;
  }

  private esModule(request: string, parent: string): vm.Module {
    const require = this.requireFrom(parent);
    const file = require.resolve(
      request.startsWith('file:') ? decodeURI(new URL(request).pathname) : request,
    );
    const module =
      this.esModules.get(file) ??
      (isEsModule(file) ? this.compileEsModule(file) : this.asEsModule(require(file)));
    this.esModules.set(file, module);
    return module;
  }

  private compileEsModule(file: string): vm.Module {
    // V8's cache would keep every run's copy of the module, with all its state.
    v8.setFlagsFromString('--no-compilation-cache');
    try {
      return new vm.SourceTextModule(this.read(file), {
        identifier: this.nameOf(file),
        initializeImportMeta: (meta) => Object.assign(meta, { url: pathToFileURL(file).href }),
        importModuleDynamically: ((inner: string) => this.import(inner, file)) as never,
      });
    } finally {
      v8.setFlagsFromString('--compilation-cache');
    }
  }

  private asEsModule(exports: unknown): vm.Module {
    // Confined code makes the copy, as `process` answers by who reads it.
    const filename = this.nameOf(__filename);
    const copy = vm.compileFunction('return { ...exports, default: exports }', ['exports'], { filename });
    const members = (copy as (exports: unknown) => object)(exports);
    return new vm.SyntheticModule(Object.keys(members), function () {
      for (const [name, value] of Object.entries(members)) this.setExport(name, value);
    });
  }
}

function isEsModule(file: string): boolean {
  if (!file.endsWith('.js')) return file.endsWith('.mjs');
  for (let folder = file; folder !== (folder = path.dirname(folder));) {
    const manifest = path.join(folder, 'package.json');
    if (fs.existsSync(manifest)) return /"type"\s*:\s*"module"/.test(fs.readFileSync(manifest, 'utf8'));
  }
  return false;
}
