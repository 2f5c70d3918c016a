import { createEngine } from '../../lib/subjects/epl';
import { startJava } from './java';

/** Milliseconds for each module in the last of the passes, or null if it is refused. Deploying is not counted. */
export async function esperCompileTimes(modules: string[], passes: number): Promise<(number | null)[]> {
  const java = startJava('CompileTimes');
  try {
    for (let pass = 1; pass < passes; pass++) await java.ask({ modules });
    return await java.ask({ modules });
  } finally {
    java.stop();
  }
}

/** Milliseconds from each module's text to a running engine, in the last of the passes. */
export function ourCompileTimes(modules: string[], passes: number): number[] {
  const time = (text: string): number => {
    const began = performance.now();
    createEngine({ name: 'module.epl', text }, { onRows: () => undefined });
    return performance.now() - began;
  };
  return Array.from({ length: passes }, () => modules.map(time)).at(-1) ?? [];
}
