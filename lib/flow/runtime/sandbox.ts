import { Console } from 'node:console';
import vm from 'node:vm';
import type { Random } from '../../events/random';

/** What instrumented function code calls, as the global `__shakedown`. */
export interface CodeListener {
  reach(point: string): void;
  loop(): void;
}

export interface SandboxSupply extends CodeListener {
  randomFor(nodeId: string): Random;
}

const MATH = new vm.Script('Math');

/** Gives each function node's sandbox, as Node-RED makes it, seeded randomness and the virtual clock's `Intl`. */
export function equipSandboxes(supply: () => SandboxSupply): void {
  const { createContext } = vm;
  // Standard error is the watchdog's line to the parent.
  const console = new Console(process.stdout);
  vm.createContext = (sandbox, options) => {
    const context = createContext(sandbox, options);
    const node = context.__node__ as { id: string } | undefined;
    if (node) {
      const run = supply();
      (MATH.runInContext(context) as Math).random = run.randomFor(node.id);
      const listener: CodeListener = { reach: (point) => run.reach(point), loop: () => run.loop() };
      Object.assign(context, { __shakedown: listener, Intl, console });
    }
    return context;
  };
}
