import { createEngine } from '../../lib/subjects/epl';
import { startJava } from './java';

/** Milliseconds of processor time for each module in the last of the passes, or null if it is refused. Deploying is not counted. */
export async function esperCompileTimes(passes: string[][]): Promise<(number | null)[]> {
  const java = startJava('CompileTimes');
  try {
    let times: (number | null)[] = [];
    for (const modules of passes) times = await java.ask({ modules });
    return times;
  } finally {
    java.stop();
  }
}

/** Milliseconds of processor time from each module's text to a running engine, in the last of the passes. */
export function ourCompileTimes(passes: string[][]): number[] {
  const time = (text: string): number => {
    const began = process.cpuUsage();
    createEngine({ name: 'module.epl', text }, { onRows: () => undefined });
    const { user, system } = process.cpuUsage(began);
    return (user + system) / 1000;
  };
  return passes.map((modules) => modules.map(time)).at(-1) ?? [];
}
