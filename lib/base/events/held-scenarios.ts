// A worker runs the same short scenarios again and again, so it reads each of them once.
import fs from 'node:fs';
import { readChunks } from '../input/files';
import type { Scenario } from './event';
import { holdLines, scenarioLabel } from './scenario';
import { isScriptFile, withTestText } from './scenario-files';

const LONGEST = 256 * 1024;
const MOST_CHARACTERS = 8_000_000;
/** Some disks keep a file's time only to two seconds, so a newer file may change and keep its time. */
const SETTLED_MS = 2000;

export class HeldScenarios {
  private readonly held = new Map<string, Scenario>();
  private characters = 0;

  /** One object for as long as the scenario stays the same. Unless it is long, that has its text too. */
  hold(asked: Scenario): Scenario {
    const scenario = withTestText(asked);
    const stats =
      'file' in scenario && !scenario.test
        ? fs.statSync(scenario.file, { throwIfNoEntry: false })
        : undefined;
    const size = 'text' in scenario ? scenario.text.length : stats?.isFile() ? stats.size : Infinity;
    const isRead = size <= LONGEST && !isScriptFile(scenarioLabel(scenario));
    const read = (given: Scenario): Scenario =>
      isRead && !('text' in given) ? { ...given, text: [...readChunks(given.file)].join('') } : given;
    const current = stats && stats.ctimeMs > Date.now() - SETTLED_MS ? read(scenario) : scenario;
    const version = 'text' in current ? current.text : [size, stats?.mtimeMs, stats?.ctimeMs].join();
    const key =
      JSON.stringify([scenario.name, scenarioLabel(scenario), scenario.approval, scenario.test]) + version;
    const known = this.held.get(key);
    if (known) return known;

    const held = read(current);
    if (isRead) holdLines(held);
    if (this.characters > MOST_CHARACTERS) {
      this.held.clear();
      this.characters = 0;
    }
    // What is worked out of even the shortest takes some room.
    this.characters += key.length + (isRead ? size : 0) + 20_000;
    this.held.set(key, held);
    return held;
  }
}
