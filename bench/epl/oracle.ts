import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Step } from './generator/events';
import { digest, startJava, TARGET, versionOf, type Java } from './java';
import type { Rows } from './rows';

export type Answer = { error: true; message: string } | ({ error?: undefined } & Rows);

const PATIENCE_MS = 60_000;
const SILENCE: Answer = { expected: [], runtimeErrors: ['stopped: no answer in time'] };

/** Asks Esper, and keeps each answer in a file named by the question. The JVM starts at the first new question. */
export class Oracle {
  private readonly folder = path.join(TARGET, `answers-${versionOf('Esper', 'Oracle', 'Values')}`);
  private java?: Java;

  async ask(epl: string, scenario: Step[]): Promise<Answer> {
    const file = path.join(this.folder, `${digest(JSON.stringify([epl, scenario]))}.json`);
    if (fs.existsSync(file)) return JSON.parse(fs.readFileSync(file, 'utf8')) as Answer;
    this.java ??= startJava('Oracle', ['-XX:TieredStopAtLevel=1']);
    const answer = await Promise.race([
      // Some patterns fill Esper's memory, which ends it.
      this.java.ask<Answer>({ epl, scenario }).catch(() => SILENCE),
      delay(PATIENCE_MS, SILENCE, { ref: false }),
    ]);
    if (answer === SILENCE) this.stop();
    fs.mkdirSync(this.folder, { recursive: true });
    fs.writeFileSync(file, JSON.stringify(answer));
    return answer;
  }

  stop(): void {
    this.java?.stop();
    this.java = undefined;
  }
}
